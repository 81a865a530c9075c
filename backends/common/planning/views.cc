#include "backends/common/planning/views.h"

#include "hlo/ir/ops.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::codegen {
namespace {

void MoveViewsBehind(mlir::Value value) {
  mlir::Operation* producer = value.getDefiningOp();
  for (mlir::Operation* user : value.getUsers()) {
    if (!mlir::isa<hlo::ReshapeOp>(user) || user->getBlock() != producer->getBlock()) continue;
    user->moveAfter(producer);
    MoveViewsBehind(user->getResult(0));
  }
}

}  // namespace

llvm::SmallVector<mlir::OpOperand*> UsesThroughViews(mlir::Value value) {
  llvm::SmallVector<mlir::OpOperand*> uses;
  for (mlir::OpOperand& use : value.getUses()) {
    if (auto view = mlir::dyn_cast<hlo::ReshapeOp>(use.getOwner())) {
      uses.append(UsesThroughViews(view));
    } else {
      uses.push_back(&use);
    }
  }
  return uses;
}

void ReplaceWithLaterValue(mlir::Value value, mlir::Value later) {
  value.replaceAllUsesWith(later);
  MoveViewsBehind(later);
}

void EraseUnusedOps(mlir::Block& block) {
  for (mlir::Operation& op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (mlir::isa<hlo::CaseOp, hlo::WhileOp>(op)) {
      for (mlir::Region& region : op.getRegions()) EraseUnusedOps(region.front());
    } else if (mlir::isOpTriviallyDead(&op)) {
      op.erase();
    }
  }
}

}  // namespace graphcc::codegen
