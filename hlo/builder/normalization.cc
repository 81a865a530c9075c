#include "hlo/builder/normalization.h"

#include "hlo/builder/reductions.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

// Stretches a reduction of `x` over `dimensions` back to the shape of `x`.
Value Spread(HloBuilder& b, Value reduced, Value x, DimsRef dimensions) {
  return b.Broadcast(reduced, ShapeOf(x), DimensionsExcept(RankOf(x), dimensions));
}

// No exponential of the result can overflow.
Value SubtractMaximum(HloBuilder& b, Value x, DimsRef dimensions) {
  return b.Sub(x, Spread(b, ReduceMax(b, x, dimensions), x, dimensions));
}

}  // namespace

Moments MomentsOver(HloBuilder& b, Value x, DimsRef dimensions) {
  const auto kept = KeptShape(ShapeOf(x), dimensions);
  const Value mean = ReduceMean(b, x, dimensions);
  const Value deviations = b.Sub(x, Spread(b, mean, x, dimensions));
  return {.mean = b.Reshape(mean, kept),
          .variance = b.Reshape(ReduceMean(b, b.Square(deviations), dimensions), kept),
          .deviations = deviations};
}

Value Softmax(HloBuilder& b, Value x, DimsRef dimensions) {
  const Value powers = b.Exp(SubtractMaximum(b, AtLeastF32(b, x), dimensions));
  const Value sums = Spread(b, b.Sum(powers, dimensions), x, dimensions);
  return b.Convert(b.Div(powers, sums), ElementTypeOf(x));
}

// The maximum adds exactly 1 to the sum. That is kept apart, or it would swamp the small terms,
// and a confident prediction would have a logarithm of exactly 0.
Value LogSoftmax(HloBuilder& b, Value x, DimsRef dimensions) {
  const Value shifted = SubtractMaximum(b, AtLeastF32(b, x), dimensions);
  const Value zeros = b.ZerosLike(shifted);
  const Value is_maximum = b.Eq(shifted, zeros);
  const Value others = b.Sum(b.Select(is_maximum, zeros, b.Exp(shifted)), dimensions);
  const Value maxima = b.Sum(b.Convert(is_maximum, ElementTypeOf(shifted)), dimensions);
  const Value excess = b.Add(others, b.Sub(maxima, b.Like(maxima, 1)));
  const Value logs = Spread(b, b.Log1p(excess), x, dimensions);
  return b.Convert(b.Sub(shifted, logs), ElementTypeOf(x));
}

}  // namespace graphcc::hlo
