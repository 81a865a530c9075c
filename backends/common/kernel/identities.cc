#include "backends/common/kernel/identities.h"

#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {
namespace {

// The element that leaves the other operand of `reducer` unchanged, if the reducer commutes.
mlir::Attribute IdentityOf(mlir::Operation* reducer) {
  if (!mlir::isa_and_present<hlo::AddOp, hlo::AndOp, hlo::MaxOp, hlo::MinOp, hlo::MulOp, hlo::OrOp,
                             hlo::XorOp>(reducer)) {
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

llvm::SmallVector<mlir::Attribute> IdentitiesOf(hlo::ReduceOp op) {
  mlir::Block& body = op.getBody().front();
  llvm::SmallVector<mlir::Attribute> identities;
  for (auto [i, result] : llvm::enumerate(body.getTerminator()->getOperands())) {
    mlir::Operation* reducer = result.getDefiningOp();
    identities.push_back(IdentityOf(reducer));
    if (!identities.back() || !llvm::is_contained(reducer->getOperands(), body.getArgument(i)) ||
        !llvm::is_contained(reducer->getOperands(), body.getArgument(op.getNumResults() + i))) {
      return {};
    }
  }
  return identities;
}

}  // namespace graphcc::codegen
