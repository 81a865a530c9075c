// hlo-expand-sorts cuts a network to suit a CPU's caches. The GPU's emitter makes fewer launches if
// it sees all the stages.
//
//   %a = hlo.exchange %x masks [8191]
//   %b = hlo.exchange %a masks [2048, 1024]
// becomes
//   %b = hlo.exchange %x masks [8191, 2048, 1024]
//
// An exchange whose results have another use stays.

#include "backends/gpu/algorithms/passes.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::gpu {

mlir::LogicalResult JoinExchanges(mlir::ModuleOp module) {
  module.walk([](hlo::ExchangeOp op) {
    auto earlier = op.getWords().front().getDefiningOp<hlo::ExchangeOp>();
    if (!earlier || earlier->getBlock() != op->getBlock() ||
        !llvm::equal(earlier.getResults(), op.getWords()) ||
        !llvm::all_equal(earlier->getUsers())) {
      return;
    }
    op.setMasks(hlo::Join(earlier.getMasks(), op.getMasks()));
    op->setOperands(earlier.getWords());
    earlier.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::gpu
