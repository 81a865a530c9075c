// Conversions between element types.

#include "compiler/frontends/onnx/lowering/casts.h"

#include <cmath>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "llvm/ADT/APFloat.h"

namespace graphcc::onnx {
namespace {

// An f8E8M0 is a power of two: the exponent of an f64, once its fraction has been rounded away.
Lowered CastToExponent(const Site& site, mlir::Type element) {
  const FailureOr<size_t> mode = site.Choice("round_mode", {"down", "nearest", "up"});
  if (failed(mode)) return mlir::failure();
  const double carries[] = {0, std::ldexp(1, 51), std::ldexp(1, 52) - 1};
  const Expr given = Abs(Cast(InputExpr(site, 0), site.b.getF64Type()));
  const Expr x = Min(Max(given, std::ldexp(1, -127)), std::ldexp(1, 127));
  const Expr code = ((Bitcast(x, site.b.getI64Type()) + carries[*mode]) >> 52) - (1023 - 127);
  const Expr is_number = x == (site.Flag("saturate") ? x : given);
  return Bitcast(Cast(Where(is_number, code, 255), site.b.getI8Type()), element).value();
}

Lowered CastTo(const Site& site, mlir::Type element) {
  Expr x = InputExpr(site, 0);
  if (mlir::isa<mlir::Float8E8M0FNUType>(element)) return CastToExponent(site, element);
  if (hlo::IsFloat(element) && hlo::BitWidth(element) == 8 && site.Flag("saturate")) {
    return SaturatingCast(AsFloat(x), element).value();
  }
  // ONNX leaves overflow open here. Models count on the wrap-around of PyTorch and NumPy.
  if (hlo::IsFloat(x.element()) && hlo::IsInteger(element) && hlo::BitWidth(element) < 32) {
    x = Cast(x, site.b.getI32Type());
  }
  return Cast(x, element).value();
}

Lowered LowerCast(const Site& site) {
  const FailureOr<mlir::Type> element = site.ElementType("to");
  if (failed(element)) return mlir::failure();
  return CastTo(site, *element);
}

Lowered LowerCastLike(const Site& site) { return CastTo(site, ElementTypeOf(site.inputs[1])); }

// A boolean is stored as a byte.
mlir::Type StorageType(mlir::Builder& b, mlir::Type element) {
  return hlo::IsBoolean(element) ? b.getI8Type() : element;
}

Lowered LowerBitCast(const Site& site) {
  const FailureOr<mlir::Type> element = site.ElementType("to");
  if (failed(element)) return mlir::failure();
  const Expr x = InputExpr(site, 0);
  const mlir::Type from = StorageType(site.b, x.element());
  const mlir::Type to = StorageType(site.b, *element);
  if (hlo::BitWidth(from) != hlo::BitWidth(to)) {
    return site.Error() << "cannot take the " << hlo::BitWidth(from) << " bits of " << x.element()
                        << " for the " << hlo::BitWidth(to) << " of " << *element;
  }
  if (hlo::IsComplex(from) == hlo::IsComplex(to)) {
    return Cast(Bitcast(Cast(x, from), to), *element).value();
  }
  if (hlo::IsComplex(from)) return Bitcast(lowering::ComplexToPairs(x), to).value();
  return lowering::PairsToComplex(Bitcast(x, hlo::ComponentType(to))).value();
}

constexpr Lowering kRows[] = {
    {"BitCast", LowerBitCast},
    {.op = "Cast", .lower = LowerCast, .since = 6},
    {"CastLike", LowerCastLike},
};

}  // namespace

Expr SaturatingCast(Expr x, mlir::Type element) {
  auto type = mlir::dyn_cast<mlir::FloatType>(element);
  if (!type) return Cast(x, element);  // Converting to an integer saturates.
  const double largest = llvm::APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
  // Unlike a clamp, these keep the sign of a NaN.
  return Cast(Where(x > largest, largest, Where(x < -largest, -largest, x)), element);
}

llvm::ArrayRef<Lowering> CastLowerings() { return kRows; }

}  // namespace graphcc::onnx
