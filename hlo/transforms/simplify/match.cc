#include "hlo/transforms/simplify/match.h"

#include <cstdint>
#include <optional>

#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::simplify {
namespace {

bool AreStatic(mlir::TypeRange types) {
  return llvm::all_of(types, [](mlir::Type type) {
    auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
    return !tensor || (tensor.hasStaticShape() && !tensor.getEncoding());
  });
}

}  // namespace

bool HasStaticShapes(mlir::Operation* op) {
  const auto has_static_ends = [](mlir::Region& region) {
    return region.empty() || (AreStatic(region.getArgumentTypes()) &&
                              AreStatic(region.front().getTerminator()->getOperandTypes()));
  };
  return AreStatic(op->getResultTypes()) && AreStatic(op->getOperandTypes()) &&
         llvm::all_of(op->getRegions(), has_static_ends);
}

mlir::SplatElementsAttr AsSplat(mlir::Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  return constant ? mlir::dyn_cast<mlir::SplatElementsAttr>(constant.getValue()) : nullptr;
}

std::optional<llvm::APSInt> AsInteger(mlir::Value value) {
  const mlir::SplatElementsAttr splat = AsSplat(value);
  if (!splat || !splat.getElementType().isInteger()) return std::nullopt;
  return llvm::APSInt(splat.getSplatValue<llvm::APInt>(), !IsSignedInteger(splat.getElementType()));
}

std::optional<llvm::APFloat> AsFloat(mlir::Value value) {
  const mlir::SplatElementsAttr splat = AsSplat(value);
  if (!splat || !IsFloat(splat.getElementType())) return std::nullopt;
  return splat.getSplatValue<llvm::APFloat>();
}

}  // namespace graphcc::hlo::simplify
