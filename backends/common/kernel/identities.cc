#include "backends/common/kernel/identities.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::codegen {
namespace {

// The element that leaves the other operand of `reducer` unchanged, if the reducer commutes.
mlir::Attribute IdentityOf(mlir::Operation* reducer) {
  if (!mlir::isa<hlo::AddOp, hlo::AndOp, hlo::MaxOp, hlo::MinOp, hlo::MulOp, hlo::OrOp, hlo::XorOp>(
          reducer)) {
    return nullptr;
  }
  const mlir::Type type = hlo::ElementTypeOf(reducer->getResult(0));
  const bool is_max = mlir::isa<hlo::MaxOp>(reducer);
  const bool is_extreme = is_max || mlir::isa<hlo::MinOp>(reducer);
  if (auto real = mlir::dyn_cast<mlir::FloatType>(type)) {
    if (real.getWidth() < 16) return nullptr;  // Some of these have no infinity or no -0.
    if (is_extreme) {
      return mlir::FloatAttr::get(type, llvm::APFloat::getInf(real.getFloatSemantics(), is_max));
    }
    return mlir::FloatAttr::get(type, mlir::isa<hlo::MulOp>(reducer) ? 1.0 : -0.0);
  }
  const unsigned width = type.getIntOrFloatBitWidth();
  llvm::APInt bits(width, mlir::isa<hlo::MulOp>(reducer) ? 1 : 0);
  if (mlir::isa<hlo::AndOp, hlo::MinOp>(reducer)) bits.setAllBits();
  if (is_extreme && hlo::IsSignedInteger(type)) bits.flipBit(width - 1);
  return mlir::IntegerAttr::get(type, bits);
}

}  // namespace

llvm::SmallVector<mlir::Operation*> SeparateReducers(mlir::Region& region) {
  const mlir::OperandRange results = region.front().getTerminator()->getOperands();
  llvm::SmallVector<mlir::Operation*> reducers;
  for (auto [i, result] : llvm::enumerate(results)) {
    mlir::Operation* reducer = result.getDefiningOp();
    if (reducer == nullptr || !llvm::is_contained(reducer->getOperands(), region.getArgument(i)) ||
        !llvm::is_contained(reducer->getOperands(), region.getArgument(results.size() + i))) {
      return {};
    }
    reducers.push_back(reducer);
  }
  return reducers;
}

llvm::SmallVector<mlir::Attribute> IdentitiesOf(hlo::ReduceOp op) {
  llvm::SmallVector<mlir::Attribute> identities =
      llvm::map_to_vector(SeparateReducers(op.getBody()), IdentityOf);
  if (llvm::is_contained(identities, mlir::Attribute())) identities.clear();
  return identities;
}

}  // namespace graphcc::codegen
