#include "hlo/ir/ops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::hlo {

bool IsElementwise(mlir::Operation* op) {
  if (auto bitcast = mlir::dyn_cast<BitcastConvertOp>(op)) {
    return RankOf(bitcast.getOperand()) == RankOf(bitcast.getResult());
  }
  return op->hasTrait<Elementwise>();
}

mlir::Operation* MatchSimpleReducer(mlir::Region& reducer) {
  if (!reducer.hasOneBlock() || reducer.getNumArguments() != 2) return nullptr;
  mlir::Block& block = reducer.front();
  if (!llvm::hasNItems(block, 2)) return nullptr;
  mlir::Operation* op = &block.front();
  if (!op->hasTrait<Elementwise>() || op->getNumOperands() != 2 || mlir::isa<CompareOp>(op) ||
      !llvm::equal(block.back().getOperands(), op->getResults())) {
    return nullptr;
  }
  if (llvm::equal(op->getOperands(), block.getArguments())) return op;
  const bool swapped = llvm::equal(op->getOperands(), llvm::reverse(block.getArguments()));
  return swapped && op->hasTrait<mlir::OpTrait::IsCommutative>() ? op : nullptr;
}

llvm::SmallVector<mlir::Value> ValuesReadBy(mlir::Operation* op) {
  llvm::SetVector<mlir::Value> values(op->operand_begin(), op->operand_end());
  mlir::getUsedValuesDefinedAbove(op->getRegions(), values);
  return llvm::to_vector(values);
}

void EraseUnusedOps(mlir::Region& region) {
  for (mlir::Block& block : region) {
    // Backwards, so that an op is reached after its users have gone.
    for (mlir::Operation& op : llvm::make_early_inc_range(llvm::reverse(block))) {
      if (mlir::isOpTriviallyDead(&op)) {
        op.erase();
      } else {
        llvm::for_each(op.getRegions(), EraseUnusedOps);
      }
    }
  }
}

}  // namespace graphcc::hlo
