// Comparisons, logic and selection.

#include <algorithm>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/float_vector.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::ComparisonDirection;

template <ComparisonDirection direction>
Expr Compare(Expr x, Expr y) {
  return x.With(x.builder().Compare(x.value(), y.value(), direction));
}

// Tensors whose shapes disagree may be taken as simply unequal.
template <ComparisonDirection direction>
Lowered Equality(const Site& site) {
  if (site.Flag("incompatible_shape_error", true) || hlo::BroadcastShape(site.inputs)) {
    return Binary<Compare<direction>>(site);
  }
  return site.b.IntScalar(site.b.getI1Type(), direction == ComparisonDirection::NE ? 1 : 0);
}

Lowered LowerApproximateEqual(const Site& site) {
  if (failed(site.CheckInputShape(1, ShapeOf(site.inputs[0])))) return mlir::failure();
  const Expr distance = lowering::Magnitude(InputExpr(site, 0) - InputExpr(site, 1));
  return (distance <= site.Float("tolerance", 1e-5)).value();
}

Expr IsInf(Expr x) { return hlo::math::IsInf(Widened(x)); }

// The condition is a scalar, chooses whole rows, or chooses each element.
Lowered LowerSelect(const Site& site) {
  const Ints shape = ShapeOf(site.inputs[1]);
  const int64_t rank = RankOf(site.inputs[0]);
  if (failed(site.CheckInputShape(2, shape)) ||
      failed(site.CheckInputShape(0, rank > 1 ? shape : shape.take_front(rank)))) {
    return mlir::failure();
  }
  const Value condition = site.b.Broadcast(site.inputs[0], shape, hlo::Sequence(0, rank));
  return site.b.Select(condition, site.inputs[1], site.inputs[2]);
}

// Counts the boundaries that an element is not below. Integers are compared as f32.
Lowered LowerBucketize(const Site& site) {
  const Floats boundaries = site.FloatList("boundaries");
  if (!std::ranges::is_sorted(boundaries)) return site.Error() << "has unsorted boundaries";
  hlo::HloBuilder& b = site.b;
  const int64_t rank = RankOf(site.inputs[0]);
  Expr x(b, hlo::InsertDimension(b, site.inputs[0], rank));
  if (!x.element().isF64()) x = Cast(x, b.getF32Type());

  const Expr limits = Reshape(x.With(hlo::FloatVector(b, x.element(), boundaries)),
                              hlo::Join(Dims(rank, 1), Dims{std::ssize(boundaries)}));
  return b.Sum(Cast(~(x < limits), b.getI32Type()).value(), rank);
}

constexpr Lowering kLowerings[] = {
    {"ApproximateEqual", "nn", LowerApproximateEqual},
    {"Bucketize", "r", LowerBucketize},
    {"Equal", "aa", Equality<ComparisonDirection::EQ>},
    {"Greater", "rr", Binary<Compare<ComparisonDirection::GT>>},
    {"GreaterEqual", "rr", Binary<Compare<ComparisonDirection::GE>>},
    {"IsFinite", "f", Unary<hlo::math::IsFinite>},
    {"IsInf", "f", Unary<IsInf>},
    {"IsNan", "f", Unary<hlo::math::IsNan>},
    {"Less", "rr", Binary<Compare<ComparisonDirection::LT>>},
    {"LessEqual", "rr", Binary<Compare<ComparisonDirection::LE>>},
    {"LogicalAnd", "bb", BinaryOp<hlo::AndOp>},
    {"LogicalNot", "b", UnaryOp<hlo::NotOp>},
    {"LogicalOr", "bb", BinaryOp<hlo::OrOp>},
    {"NotEqual", "aa", Equality<ComparisonDirection::NE>},
    {"Select", "baa", LowerSelect},
    {"SelectV2", "baa", Shared<lowering::LowerBroadcastSelect>},
};

}  // namespace

llvm::ArrayRef<Lowering> ComparisonLowerings() { return kLowerings; }

}  // namespace graphcc::tf
