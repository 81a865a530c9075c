// Reductions, running totals and rankings along axes.

#include "hlo/builder/reductions.h"

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"
#include "hlo/ir/ops.h"

namespace graphcc::onnx {
namespace {

using hlo::Extreme;

Value WithKeptDimensions(const Site& site, Value reduced, Ints axes) {
  if (!site.Flag("keepdims")) return reduced;
  return site.b.Reshape(reduced, hlo::KeptShape(ShapeOf(site.inputs[0]), axes));
}

// `formula` drops the axes, and may widen the elements.
template <Expr (*formula)(Expr, Ints)>
Lowered Reduce(const Site& site) {
  const int64_t rank = RankOf(site.inputs[0]);
  FailureOr<Dims> axes = site.KnownInts(1, "axes");
  if (succeeded(axes)) axes = site.Axes(*axes, rank);
  if (failed(axes)) return mlir::failure();
  if (axes->empty() && !site.Flag("noop_with_empty_axes")) axes = hlo::Sequence(0, rank);
  llvm::sort(*axes);
  return WithKeptDimensions(site, LikeInput(site, formula(InputExpr(site, 0), *axes)), *axes);
}

template <Value (*reduce)(hlo::HloBuilder&, Value, Ints)>
Expr By(Expr x, Ints axes) {
  return x.With(reduce(x.builder(), x.value(), axes));
}

Expr Total(Expr x, Ints axes) { return x.With(x.builder().Sum(x.value(), axes)); }

Expr SumOfSquares(Expr x, Ints axes) {
  x = Widened(x);
  return Total(x * x, axes);
}

Expr L1(Expr x, Ints axes) { return Total(lowering::Magnitude(x), axes); }
Expr L2(Expr x, Ints axes) { return Sqrt(SumOfSquares(AsFloat(x), axes)); }
Expr LogSum(Expr x, Ints axes) { return Apply<hlo::LogOp>(Total(AsFloat(x), axes)); }
Expr LogSumExp(Expr x, Ints axes) { return By<hlo::ReduceLogSumExp>(AsFloat(x), axes); }

FailureOr<int64_t> AxisAttribute(const Site& site) {
  return site.Axis(site.Int("axis"), RankOf(site.inputs[0]));
}

template <Extreme extreme>
Lowered ArgReduce(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = AxisAttribute(site);
  if (failed(axis)) return mlir::failure();
  if (ShapeOf(x)[*axis] == 0) {
    return site.Error() << "has nothing to choose from along axis " << *axis << " of "
                        << hlo::FormatType(x.getType());
  }
  const hlo::Tie tie = site.Flag("select_last_index") ? hlo::Tie::kLast : hlo::Tie::kFirst;
  return WithKeptDimensions(site, hlo::ArgExtreme(site.b, x, *axis, extreme, tie), *axis);
}

// Before opset 13, all dimensions from the axis on count as one.
Lowered LowerHardmax(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Ints shape = ShapeOf(site.inputs[0]);
  const FailureOr<int64_t> axis = AxisAttribute(site);
  if (failed(axis)) return mlir::failure();
  Value x = site.inputs[0];
  if (hlo::Product(shape) == 0) return x;
  if (site.opset < 13) {
    x = b.Reshape(x, hlo::Join(shape.take_front(*axis), Dims{hlo::Product(shape.slice(*axis))}));
  }
  const Value best = hlo::ArgExtreme(b, x, *axis, Extreme::kMax);
  const Value is_best = hlo::OneHot(b, best, ShapeOf(x)[*axis], *axis);
  return b.Reshape(b.Convert(is_best, ElementTypeOf(x)), shape);
}

template <typename Op, int identity>
Lowered Cumulative(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.KnownAxis(1, RankOf(x));
  if (failed(axis)) return mlir::failure();
  return hlo::Accumulate(
      b, x, b.Scalar(ElementTypeOf(x), identity),
      {.dimension = *axis, .exclusive = site.Flag("exclusive"), .reverse = site.Flag("reverse")},
      [&](Value p, Value q) { return b.Binary<Op>(p, q); });
}

Lowered LowerLogCumSumExp(const Site& site) {
  const FailureOr<int64_t> axis = AxisAttribute(site);
  if (failed(axis)) return mlir::failure();
  const Expr x = WideInput(site, 0);
  const Value totals = hlo::Accumulate(
      site.b, x.value(), hlo::LowestValue(site.b, x.element()), {.dimension = *axis},
      [&](Value p, Value q) { return lowering::LogAddExp(x.With(p), x.With(q)).value(); });
  return LikeInput(site, x.With(totals));
}

Lowered LowerTopK(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = AxisAttribute(site);
  const FailureOr<int64_t> k = site.KnownInt(1, site.Int("k"));
  if (failed(axis) || failed(k)) return mlir::failure();
  if (*k < 0 || *k > ShapeOf(x)[*axis]) {
    return site.Error() << "cannot take " << *k << " elements along axis " << *axis << " of "
                        << hlo::FormatType(x.getType());
  }
  const auto [values, indices] =
      hlo::TopK(site.b, x, *axis, *k, site.Flag("largest", true) ? Extreme::kMax : Extreme::kMin);
  return Values{values, indices};
}

constexpr Lowering kRows[] = {
    {"ArgMax", ArgReduce<Extreme::kMax>},
    {"ArgMin", ArgReduce<Extreme::kMin>},
    {"CumProd", Cumulative<hlo::MulOp, 1>},
    {"CumSum", Cumulative<hlo::AddOp, 0>},
    {"Hardmax", LowerHardmax},
    {"LogCumSumExp", LowerLogCumSumExp},
    {"ReduceL1", Reduce<L1>},
    {"ReduceL2", Reduce<L2>},
    {"ReduceLogSum", Reduce<LogSum>},
    {"ReduceLogSumExp", Reduce<LogSumExp>},
    {"ReduceMax", Reduce<By<hlo::ReduceMax>>},
    {"ReduceMean", Reduce<By<hlo::ReduceMean>>},
    {"ReduceMin", Reduce<By<hlo::ReduceMin>>},
    {"ReduceProd", Reduce<By<hlo::ReduceProduct>>},
    {"ReduceSum", Reduce<Total>},
    {"ReduceSumSquare", Reduce<SumOfSquares>},
    {"TopK", LowerTopK},
};

}  // namespace

llvm::ArrayRef<Lowering> ReductionLowerings() { return kRows; }

}  // namespace graphcc::onnx
