#include "backends/common/planning/liveness.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "hlo/analysis/accesses.h"
#include "hlo/ir/plan_ops.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::codegen {
namespace {

class Timeline {
 public:
  llvm::MapVector<mlir::Value, LiveRange> Run(mlir::func::FuncOp function) && {
    VisitBlock(function.front());
    return std::move(ranges_);
  }

 private:
  int64_t early() const { return 2 * turn_; }
  int64_t late() const { return 2 * turn_ + 1; }

  void Define(mlir::ValueRange values) {
    for (const mlir::Value value : values) ranges_[value] = {late(), late()};
  }

  void Use(mlir::Value value, int64_t moment) {
    LiveRange& range = ranges_[hlo::SkipViews(value)];
    range.last = std::max(range.last, moment);
  }

  void VisitBlock(mlir::Block& block) {
    Define(block.getArguments());
    for (mlir::Operation& op : block) {
      if (mlir::isa<hlo::ReshapeOp>(op)) continue;
      ++turn_;
      if (auto fusion = mlir::dyn_cast<hlo::FusionOp>(op)) {
        const llvm::BitVector overwritable = hlo::OverwritableOperands(fusion);
        for (auto [i, input] : llvm::enumerate(fusion.getInputs())) {
          Use(input, overwritable[i] ? early() : late());
        }
      } else if (mlir::isa<hlo::CustomCallOp>(op)) {
        for (const mlir::Value operand : op.getOperands()) Use(operand, late());
      } else {
        for (const mlir::Value operand : op.getOperands()) Use(operand, early());
        VisitRegions(&op);
      }
      Define(op.getResults());
    }
  }

  void VisitRegions(mlir::Operation* op) {
    auto loop = mlir::dyn_cast<hlo::WhileOp>(op);
    for (mlir::Region& region : op->getRegions()) {
      VisitBlock(region.front());
      // The condition hands the state on, to the body or to the results.
      if (loop && &region == &loop.getCond()) {
        for (const mlir::Value state : region.getArguments()) Use(state, early());
      }
    }
    if (loop) {
      mlir::visitUsedValuesDefinedAbove(
          op->getRegions(), [&](mlir::OpOperand* captured) { Use(captured->get(), early()); });
    }
  }

  int64_t turn_ = 0;
  llvm::MapVector<mlir::Value, LiveRange> ranges_;
};

}  // namespace

llvm::MapVector<mlir::Value, LiveRange> ComputeLiveRanges(mlir::func::FuncOp function) {
  return Timeline().Run(function);
}

}  // namespace graphcc::codegen
