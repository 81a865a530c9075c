#include "hlo/builder/normalization.h"

#include <limits>

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using Ints = llvm::ArrayRef<int64_t>;

// Stretches a reduction of `x` over `dimensions` back to the shape of `x`.
Value Spread(HloBuilder& b, Value reduced, Value x, Ints dimensions) {
  return b.Broadcast(reduced, ShapeOf(x), DimensionsExcept(RankOf(x), dimensions));
}

Value Mean(HloBuilder& b, Value x, Ints dimensions) {
  const Value sum = b.Sum(x, dimensions);
  const int64_t count = Product(SelectDimensions(ShapeOf(x), dimensions));
  return b.Div(sum, b.Like(sum, static_cast<double>(count)));
}

Value KeepDimensions(HloBuilder& b, Value reduced, Value x, Ints dimensions) {
  Dims shape(ShapeOf(x));
  for (const int64_t dimension : dimensions) shape[dimension] = 1;
  return b.Reshape(reduced, shape);
}

// No exponential of the result can overflow.
Value SubtractMaximum(HloBuilder& b, Value x, Ints dimensions) {
  const Value lowest = b.Scalar(ElementTypeOf(x), -std::numeric_limits<double>::infinity());
  return b.Sub(x, Spread(b, b.Reduce<MaxOp>(x, lowest, dimensions), x, dimensions));
}

}  // namespace

Value Widen(HloBuilder& b, Value x) {
  const mlir::Type element = ElementTypeOf(x);
  return IsFloat(element) && BitWidth(element) < 32 ? b.Convert(x, b.getF32Type()) : x;
}

Value MeanOver(HloBuilder& b, Value x, Ints dimensions) {
  return KeepDimensions(b, Mean(b, x, dimensions), x, dimensions);
}

Moments MomentsOver(HloBuilder& b, Value x, Ints dimensions) {
  const Value mean = Mean(b, x, dimensions);
  const Value deviations = b.Sub(x, Spread(b, mean, x, dimensions));
  return {.mean = KeepDimensions(b, mean, x, dimensions),
          .variance = MeanOver(b, b.Square(deviations), dimensions),
          .deviations = deviations};
}

Value Softmax(HloBuilder& b, Value x, Ints dimensions) {
  const Value powers = b.Exp(SubtractMaximum(b, Widen(b, x), dimensions));
  const Value sums = Spread(b, b.Sum(powers, dimensions), x, dimensions);
  return b.Convert(b.Div(powers, sums), ElementTypeOf(x));
}

Value LogSoftmax(HloBuilder& b, Value x, Ints dimensions) {
  const Value shifted = SubtractMaximum(b, Widen(b, x), dimensions);
  const Value logs = Spread(b, b.Log(b.Sum(b.Exp(shifted), dimensions)), x, dimensions);
  return b.Convert(b.Sub(shifted, logs), ElementTypeOf(x));
}

}  // namespace graphcc::hlo
