// Ops that find the largest or smallest elements. The first of equal ones wins.

#include <cmath>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"
#include "hlo/builder/reductions.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::Extreme;

// TensorFlow passes over NaN.
template <Extreme extreme>
Lowered LowerArgExtreme(const Site& site) {
  Expr x = InputExpr(site, 0);
  const FailureOr<int64_t> axis = site.KnownAxis(1, std::ssize(x.shape()));
  const FailureOr<mlir::Type> type = site.IndexType("output_type", 64);
  if (failed(axis) || failed(type)) return mlir::failure();
  if (x.is_complex()) return site.Error() << "cannot order complex numbers";
  if (x.size(*axis) == 0) {
    return site.Error() << "searches the empty axis " << *axis << " of " << FormatInts(x.shape());
  }
  if (hlo::IsBoolean(x.element())) x = Cast(x, site.b.getI8Type());
  if (hlo::IsFloat(x.element())) {
    x = Where(hlo::math::IsNan(x), extreme == Extreme::kMax ? -INFINITY : INFINITY, x);
  }
  return site.b.Convert(hlo::ArgExtreme(site.b, x.value(), *axis, extreme), *type);
}

// `k` was an attribute before it became an input.
Lowered TopK(const Site& site, int64_t given_axis, Extreme extreme) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> k = site.KnownInt(1, site.Int("k"));
  const FailureOr<int64_t> axis = site.Axis(given_axis, RankOf(x));
  const FailureOr<mlir::Type> type = site.IndexType("index_type");
  if (failed(k) || failed(axis) || failed(type)) return mlir::failure();
  if (const int64_t size = ShapeOf(x)[*axis]; *k < 0 || *k > size) {
    return site.Error() << "cannot take " << *k << " of " << size << " elements";
  }
  const auto [values, indices] = hlo::TopK(site.b, x, *axis, *k, extreme);
  return Values{values, site.b.Convert(indices, *type)};
}

Lowered LowerTopK(const Site& site) { return TopK(site, -1, Extreme::kMax); }

// It may be exact, and is.
Lowered LowerApproxTopK(const Site& site) {
  if (!site.Flag("aggregate_to_topk", true)) return site.Error() << "needs aggregate_to_topk";
  return TopK(site, site.Int("reduction_dimension", -1),
              site.Flag("is_max_k", true) ? Extreme::kMax : Extreme::kMin);
}

Lowered LowerNthElement(const Site& site) {
  const FailureOr<int64_t> n = site.KnownInt(1);
  if (failed(n) || failed(site.CheckRank(0, 1))) return mlir::failure();
  const Value x = site.inputs[0];
  const int64_t last = RankOf(x) - 1;
  if (*n < 0 || *n >= ShapeOf(x).back()) {
    return site.Error() << "cannot take element " << *n << " of " << ShapeOf(x).back();
  }
  const Extreme extreme = site.Flag("reverse") ? Extreme::kMax : Extreme::kMin;
  const Value leading = hlo::TopK(site.b, x, last, *n + 1, extreme).values;
  return hlo::RemoveDimension(site.b, site.b.SliceInDim(leading, last, *n, *n + 1), last);
}

// False for a target that is out of range, and for a row that is not all finite.
Lowered LowerInTopK(const Site& site) {
  if (failed(site.CheckRank(0, 2, 2))) return mlir::failure();
  const Expr scores = InputExpr(site, 0);
  const int64_t rows = scores.size(0);
  if (failed(site.CheckInputShape(1, {rows}))) return mlir::failure();
  const FailureOr<Value> k = site.Input(2) ? site.ScalarInput(2) : site.b.I64(site.Int("k"));
  if (failed(k)) return mlir::failure();

  const mlir::Type i64 = site.b.getI64Type();
  const Expr targets = Reshape(Cast(InputExpr(site, 1), i64), {rows, 1});
  const Expr is_target = Cast(Indices(scores, 1), i64) == targets;
  const Expr own = Sum(Where(is_target, scores, 0), 1);
  const Expr better = Cast(Sum(Cast(scores > own, site.b.getI32Type()), 1), i64);
  const Expr is_known = Any(is_target, 1) & ~Any(~hlo::math::IsFinite(scores), 1);
  return Reshape(is_known & (better < Cast(scores.With(*k), i64)), {rows}).value();
}

constexpr Lowering kLowerings[] = {
    {"ApproxTopK", "f", LowerApproxTopK, "values indices"},
    {"ArgMax", "ai", LowerArgExtreme<Extreme::kMax>},
    {"ArgMin", "ai", LowerArgExtreme<Extreme::kMin>},
    {"InTopK", "fi", LowerInTopK},
    {"InTopKV2", "fii", LowerInTopK},
    {"NthElement", "ri", LowerNthElement},
    {"TopK", "r", LowerTopK, "values indices"},
    {"TopKV2", "ri", LowerTopK, "values indices"},
};

}  // namespace

llvm::ArrayRef<Lowering> RankingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
