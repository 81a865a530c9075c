// Reductions and running totals. Narrow floats are summed in f32.

#include "hlo/builder/reductions.h"

#include <cmath>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"

namespace graphcc::tf {
namespace {

using hlo::HloBuilder;

template <Value (*reduce)(HloBuilder&, Value, Ints)>
Lowered Reduction(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> given = site.KnownInts(1);
  if (failed(given)) return mlir::failure();
  FailureOr<Dims> axes = site.Axes(*given, RankOf(x));
  if (failed(axes)) return mlir::failure();
  llvm::sort(*axes);
  const Value result = site.b.Convert(reduce(site.b, x, *axes), ElementTypeOf(x));
  if (!site.Flag("keep_dims")) return result;
  return site.b.Reshape(result, hlo::KeptShape(ShapeOf(x), *axes));
}

Value Sum(HloBuilder& b, Value x, Ints axes) { return b.Sum(hlo::AtLeastF32(b, x), axes); }

Value Product(HloBuilder& b, Value x, Ints axes) {
  return hlo::ReduceProduct(b, hlo::AtLeastF32(b, x), axes);
}

// The mean of no integers is zero.
Value Mean(HloBuilder& b, Value x, Ints axes) {
  const bool is_zero = hlo::IsInteger(ElementTypeOf(x)) && hlo::Product(ShapeOf(x)) == 0;
  return is_zero ? b.Sum(x, axes) : hlo::ReduceMean(b, x, axes);
}

template <typename Op, int kIdentity>
Value Logical(HloBuilder& b, Value x, Ints axes) {
  return b.Reduce<Op>(x, b.IntScalar(b.getI1Type(), kIdentity), axes);
}

Value EuclideanNorm(HloBuilder& b, Value x, Ints axes) {
  const Expr wide = Widened({b, x});
  return Sqrt(lowering::AsFloat({b, b.Sum(Real(wide * Conj(wide)).value(), axes)})).value();
}

Lowered LowerL2Loss(const Site& site) {
  const Expr x = WideInput(site, 0);
  const Value sum = site.b.Sum((x * x).value(), hlo::Sequence(0, std::ssize(x.shape())));
  return LikeInput(site, 0.5 * x.With(sum));
}

Lowered Scan(const Site& site, double identity, Expr (*combine)(Expr, Expr)) {
  const FailureOr<int64_t> axis = site.KnownAxis(1, RankOf(site.inputs[0]));
  if (failed(axis)) return mlir::failure();
  const Expr x = WideInput(site, 0);
  const Value totals = hlo::Accumulate(
      site.b, x.value(), site.b.Scalar(x.element(), identity),
      {.dimension = *axis, .exclusive = site.Flag("exclusive"), .reverse = site.Flag("reverse")},
      [&](Value p, Value q) { return combine(x.With(p), x.With(q)).value(); });
  return LikeInput(site, x.With(totals));
}

Lowered LowerCumsum(const Site& site) { return Scan(site, 0, hlo::operator+); }
Lowered LowerCumprod(const Site& site) { return Scan(site, 1, hlo::operator*); }
Lowered LowerCumulativeLogsumexp(const Site& site) {
  return Scan(site, -INFINITY, lowering::LogAddExp);
}

constexpr Lowering kLowerings[] = {
    {"All", "bi", Reduction<Logical<hlo::AndOp, 1>>},
    {"Any", "bi", Reduction<Logical<hlo::OrOp, 0>>},
    {"EuclideanNorm", "ni", Reduction<EuclideanNorm>},
    {"L2Loss", "f", LowerL2Loss},
    {"Max", "ri", Reduction<hlo::ReduceMax>},
    {"Mean", "ni", Reduction<Mean>},
    {"Min", "ri", Reduction<hlo::ReduceMin>},
    {"Prod", "ni", Reduction<Product>},
    {"Sum", "ni", Reduction<Sum>},

    {"Cumprod", "ni", LowerCumprod},
    {"Cumsum", "ni", LowerCumsum},
    {"CumulativeLogsumexp", "fi", LowerCumulativeLogsumexp},
};

}  // namespace

llvm::ArrayRef<Lowering> ReductionLowerings() { return kLowerings; }

}  // namespace graphcc::tf
