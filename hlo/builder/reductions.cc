#include "hlo/builder/reductions.h"

#include <limits>

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/ir/window.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Converting to an integer saturates, so infinity serves for those too.
double UpperBound(mlir::Type element) {
  auto type = mlir::dyn_cast<mlir::FloatType>(element);
  if (!type || llvm::APFloat::semanticsHasInf(type.getFloatSemantics())) return kInfinity;
  return llvm::APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
}

// Narrow indices fill more lanes of a vector.
Value IndicesAlong(HloBuilder& b, Value x, int64_t dimension) {
  const int width = llvm::isInt<32>(ShapeOf(x)[dimension]) ? 32 : 64;
  return b.Iota(TensorTypeOf(x).clone(b.getIntegerType(width)), dimension);
}

// Whether `x` is NaN and `y` is not, or else `ordered`.
Value OrOnlyNan(HloBuilder& b, Value ordered, Value x, Value y) {
  return IsFloat(ElementTypeOf(x)) ? b.Or(ordered, b.And(b.IsNan(x), b.Eq(y, y))) : ordered;
}

}  // namespace

Value LowestValue(HloBuilder& b, mlir::Type element) {
  return b.Scalar(element, IsBoolean(element) ? 0 : -UpperBound(element));
}

Value HighestValue(HloBuilder& b, mlir::Type element) {
  return b.Scalar(element, UpperBound(element));
}

Value ReduceMax(HloBuilder& b, Value x, DimsRef dimensions) {
  return b.Reduce<MaxOp>(x, LowestValue(b, ElementTypeOf(x)), dimensions);
}

Value ReduceMin(HloBuilder& b, Value x, DimsRef dimensions) {
  return b.Reduce<MinOp>(x, HighestValue(b, ElementTypeOf(x)), dimensions);
}

Value ReduceProduct(HloBuilder& b, Value x, DimsRef dimensions) {
  return b.Reduce<MulOp>(x, b.Scalar(ElementTypeOf(x), 1), dimensions);
}

Value ReduceMean(HloBuilder& b, Value x, DimsRef dimensions) {
  const mlir::Type element = ElementTypeOf(x);
  const bool is_narrow_integer = IsInteger(element) && BitWidth(element) < 64;
  const Value sum =
      b.Sum(is_narrow_integer ? b.Convert(x, b.getI64Type()) : AtLeastF32(b, x), dimensions);
  const int64_t count = Product(SelectDimensions(ShapeOf(x), dimensions));
  return b.Convert(b.Div(sum, b.IntLike(sum, count)), element);
}

Value ReduceLogSumExp(HloBuilder& b, Value x, DimsRef dimensions) {
  const Value wide = AtLeastF32(b, x);
  const Value max = ReduceMax(b, wide, dimensions);
  const Value shift = b.Select(b.IsFinite(max), max, b.ZerosLike(max));
  const Value spread = b.Broadcast(shift, ShapeOf(x), DimensionsExcept(RankOf(x), dimensions));
  const Value sum = b.Sum(b.Exp(b.Sub(wide, spread)), dimensions);
  return b.Convert(b.Add(b.Log(sum), shift), ElementTypeOf(x));
}

Dims KeptShape(DimsRef shape, DimsRef dimensions) {
  Dims kept(shape);
  for (const int64_t dimension : dimensions) kept[dimension] = 1;
  return kept;
}

Value AtLeastF32(HloBuilder& b, Value x) {
  const mlir::Type element = ElementTypeOf(x);
  return IsFloat(element) && BitWidth(element) < 32 ? b.Convert(x, b.getF32Type()) : x;
}

Value ArgExtreme(HloBuilder& b, Value x, int64_t dimension, Extreme extreme, Tie tie) {
  const bool is_max = extreme == Extreme::kMax;
  const Value indices = IndicesAlong(b, x, dimension);
  const mlir::Type element = ElementTypeOf(x);
  // The initial pair loses every tie.
  const Values initial = {
      is_max ? LowestValue(b, element) : HighestValue(b, element),
      b.IntScalar(ElementTypeOf(indices), tie == Tie::kFirst ? ShapeOf(x)[dimension] : -1)};
  const auto beats = [&](Value p, Value q) {
    return OrOnlyNan(b, is_max ? b.Gt(p, q) : b.Lt(p, q), p, q);
  };
  const auto choose = [&](ValueRange p, ValueRange q) {
    const Value wins_tie = tie == Tie::kFirst ? b.Lt(p[1], q[1]) : b.Gt(p[1], q[1]);
    const Value wins = b.Or(beats(p[0], q[0]), b.And(b.Not(beats(q[0], p[0])), wins_tie));
    return Values{b.Select(wins, p[0], q[0]), b.Select(wins, p[1], q[1])};
  };
  return b.Convert(b.Reduce({x, indices}, initial, dimension, choose)[1], b.getI64Type());
}

Ranking TopK(HloBuilder& b, Value x, int64_t dimension, int64_t k, Extreme extreme) {
  if (k == 1 && extreme == Extreme::kMax) {  // Needs no sort.
    const Dims shape = KeptShape(ShapeOf(x), dimension);
    return {b.Reshape(ReduceMax(b, x, dimension), shape),
            b.Reshape(ArgExtreme(b, x, dimension, extreme), shape)};
  }
  const Values inputs = {x, IndicesAlong(b, x, dimension)};
  auto sort = b.create<SortOp>(ValueRange(inputs).getTypes(), inputs, dimension, true);
  const mlir::Type value = HloBuilder::ScalarOf(ElementTypeOf(x));
  const mlir::Type index = HloBuilder::ScalarOf(ElementTypeOf(inputs[1]));
  b.BuildRegion(sort.getComparator(), {value, value, index, index}, [&](ValueRange pair) {
    const Value above = pair[extreme == Extreme::kMax ? 0 : 1];
    const Value below = pair[extreme == Extreme::kMax ? 1 : 0];
    return Values{OrOnlyNan(b, b.Gt(above, below), above, below)};
  });
  return {b.SliceInDim(sort.getResult(0), dimension, 0, k),
          b.Convert(b.SliceInDim(sort.getResult(1), dimension, 0, k), b.getI64Type())};
}

// A window as long as the data, which later passes know for a running total.
Value Accumulate(HloBuilder& b, Value x, Value identity, Accumulation how,
                 llvm::function_ref<Value(Value, Value)> combine) {
  if (Product(ShapeOf(x)) == 0) return x;
  const int64_t length = ShapeOf(x)[how.dimension];
  Window window = Window::OfSizes(Dims(RankOf(x), 1));
  if (how.exclusive) {
    Dims low(RankOf(x), 0), high(RankOf(x), 0);
    low[how.dimension] = how.reverse ? -1 : 1;
    high[how.dimension] = -low[how.dimension];
    x = b.Pad(x, identity, low, high);
  }
  window.sizes[how.dimension] = length;
  (how.reverse ? window.padding_high : window.padding_low)[how.dimension] = length - 1;
  auto totals = b.create<ReduceWindowOp>(ValueRange(x), ValueRange(identity), window);
  b.BuildRegion(totals.getBody(), {identity.getType(), identity.getType()},
                [&](ValueRange pair) { return Values{combine(pair[0], pair[1])}; });
  return totals.getResult(0);
}

}  // namespace graphcc::hlo
