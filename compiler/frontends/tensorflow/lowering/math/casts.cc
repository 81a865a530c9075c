// Changes of the element type, by value and by bits.

#include <cmath>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"

namespace graphcc::tf {
namespace {

using mlir::Type;

// Clears the digits of `x` that `target` has no room for.
Expr DropDigits(Expr x, Type target) {
  if (x.is_complex()) return MakeComplex(DropDigits(Real(x), target), DropDigits(Imag(x), target));
  auto from = mlir::dyn_cast<mlir::FloatType>(x.element());
  auto to = mlir::dyn_cast<mlir::FloatType>(hlo::ComponentType(target));
  if (!from || !to || from.getFPMantissaWidth() <= to.getFPMantissaWidth()) return x;
  const double mask = -std::exp2(from.getFPMantissaWidth() - to.getFPMantissaWidth());
  return Where(hlo::math::IsNan(x), x, Bitcast(hlo::math::Bits(x) & mask, from));
}

Lowered LowerCast(const Site& site) {
  const FailureOr<Type> target = site.ElementType("DstT");
  if (failed(target)) return mlir::failure();
  Expr x = InputExpr(site, 0);
  if (!hlo::IsComplex(*target)) x = Real(x);
  return Cast(site.Flag("Truncate") ? DropDigits(x, *target) : x, *target).value();
}

// The same bits as a vector, where neither type is complex.
Expr Regroup(Expr x, Type target) {
  const int64_t count = hlo::Product(x.shape());
  const int64_t from = hlo::BitWidth(x.element());
  const int64_t to = hlo::BitWidth(target);
  if (from >= to) return Reshape(Bitcast(x, target), {count * (from / to)});
  return Bitcast(Reshape(x, {count / (to / from), to / from}), target);
}

// HLO has no bitcast between complex and real types, so this goes by way of the parts.
Expr Reinterpret(Expr x, Type target) {
  const Expr parts =
      Regroup(x.is_complex() ? lowering::ComplexToPairs(Reshape(x, {hlo::Product(x.shape())})) : x,
              hlo::ComponentType(target));
  if (!hlo::IsComplex(target)) return parts;
  return lowering::PairsToComplex(Reshape(parts, {parts.size(0) / 2, 2}));
}

Lowered LowerBitcast(const Site& site) {
  const FailureOr<Type> target = site.ElementType("type");
  if (failed(target)) return mlir::failure();
  if (hlo::IsBoolean(*target)) return site.Error() << "cannot read bits as booleans";
  const Expr x = InputExpr(site, 0);
  const int64_t from = hlo::BitWidth(x.element());
  const int64_t to = hlo::BitWidth(*target);
  Dims shape(x.shape());
  if (from > to) shape.push_back(from / to);
  if (from < to && (shape.empty() || shape.pop_back_val() != to / from)) {
    return site.Error() << "needs a last dimension of " << to / from << " to make " << *target
                        << ", but has " << hlo::FormatType(x.value().getType());
  }
  if (failed(site.CheckShape(shape))) return mlir::failure();
  return Reshape(Reinterpret(x, *target), shape).value();
}

constexpr Lowering kLowerings[] = {
    {"Bitcast", "n", LowerBitcast},
    {"Cast", "a", LowerCast},
};

}  // namespace

llvm::ArrayRef<Lowering> CastLowerings() { return kLowerings; }

}  // namespace graphcc::tf
