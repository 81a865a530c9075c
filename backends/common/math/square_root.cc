// The square root, correctly rounded with or without an instruction for it.

#include <cmath>

#include "backends/common/math/float_format.h"
#include "backends/common/math/functions.h"
#include "backends/common/math/lane_control.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace graphcc::codegen {
namespace {

// The root of a fixed-point number in [1, 4), a bit at a time. Adding `bit` to a root r adds
// bit * (2r + bit) to its square, so the remainder is kept divided by `bit`. One bit past the last
// decides the rounding, since no root lies halfway.
Lanes FixedPointRoot(Lanes square, int fraction_bits) {
  const LanesTuple start = {square << 1, ConstantLike(square, 0),
                            ConstantLike(square, int64_t{2} << fraction_bits)};
  const LanesTuple end = RepeatWhileAny(start, [](LanesTuple& state) {
    const Lanes rest = state[0];
    const Lanes root = state[1];
    const Lanes bit = state[2];
    const Lanes cost = (root << 1) + bit;
    const Lanes fits = cost <= rest;
    state = {Select(fits, rest - cost, rest) << 1, Select(fits, root + bit, root), bit >> 1};
    return state[2] != 0;
  });
  return (end[1] + 1) >> 1;
}

Lanes IntegerSqrt(Lanes x) {
  const int fraction_bits = FractionBits(x);
  const int lift = (fraction_bits + 1) / 2;
  const Lanes is_subnormal = x < SmallestNormal(x);
  const Lanes bits = Bits(Select(is_subnormal, x * std::ldexp(1, 2 * lift), x));
  const Lanes twice_exponent = (bits >> fraction_bits) + ExponentBias(x);
  const Lanes significand = (bits & FractionMask(x)) + (FractionMask(x) + 1);
  const Lanes root = FixedPointRoot(significand << (twice_exponent & 1), fraction_bits);
  const Lanes exponent = twice_exponent >> 1;
  // The root's leading bit adds one to the exponent.
  const Lanes field = Select(is_subnormal, exponent - lift, exponent) - 1;
  const Lanes result = FromBits((field << fraction_bits) + root);
  return Select((x > 0) & IsFinite(x), result, Select(x < 0, kNan, x + x));
}

}  // namespace

Lanes Sqrt(Lanes x) {
  const bool is_native = IsF32(x) ? x.features().f32_square_root : x.features().f64_square_root;
  return is_native ? x.Create<mlir::math::SqrtOp>(x.value()) : IntegerSqrt(x);
}

Lanes Rsqrt(Lanes x) { return 1 / Sqrt(x); }

}  // namespace graphcc::codegen
