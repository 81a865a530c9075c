// Sine, cosine, tangent and the two-argument arctangent.

#include <numbers>

#include "backends/common/math/angle_reduction.h"
#include "backends/common/math/coefficients.h"
#include "backends/common/math/float_format.h"
#include "backends/common/math/functions.h"

namespace graphcc::codegen {
namespace {

// An f32 is computed in f64, where its angle was reduced. That needs no low words, and rounds once.
SineAndCosine OfRest(const DoubleWord& r, bool is_f32) {
  Lanes z = r.high * r.high;
  if (is_f32) {
    return {MulAdd(r.high * z, Polynomial(z, kSinF32), r.high),
            MulAdd(z * z, Polynomial(z, kCosF32), MulAdd(z, -0.5, 1))};
  }
  DoubleWord parabola = OrderedTwoSum(ConstantLike(z, 1), -0.5 * z);
  return {
      r.high + MulAdd(z, MulAdd(r.high, Polynomial(z, kSinF64), -0.5 * r.low), r.low),
      parabola.high + MulAdd(z * z, Polynomial(z, kCosF64), MulAdd(-r.high, r.low, parabola.low))};
}

// Negates x where the integer `sign` is negative.
Lanes FlipSign(Lanes x, Lanes sign) {
  return FromBits(Bits(x) ^ (sign & Bits(ConstantLike(x, -0.0))));
}

// sin(quadrant * pi/2 + rest)
Lanes SinFromQuadrant(Lanes quadrant, const SineAndCosine& of_rest) {
  return FlipSign(Select((quadrant & 1) == 0, of_rest.sin, of_rest.cos), quadrant << 62);
}

}  // namespace

SineAndCosine SinAndCos(Lanes x) {
  auto [quadrant, rest] = ReduceAngle(Abs(x));
  SineAndCosine of_rest = OfRest(rest, IsF32(x));
  return {FlipSign(Cast(SinFromQuadrant(quadrant, of_rest), x.element()), Bits(x)),
          Cast(SinFromQuadrant(quadrant + 1, of_rest), x.element())};
}

Lanes Sin(Lanes x) { return SinAndCos(x).sin; }
Lanes Cos(Lanes x) { return SinAndCos(x).cos; }

Lanes Tan(Lanes x) {
  auto [sin, cos] = SinAndCos(x);
  return sin / cos;
}

// Finds the angle in the first octant, then reflects it into the right one.
Lanes Atan2(Lanes y, Lanes x) {
  using std::numbers::pi;
  Lanes rise = Abs(y);
  Lanes run = Abs(x);
  Lanes steep = rise > run;
  Lanes t = Select(steep, run, rise) / Select(steep, rise, run);
  Lanes z = t * t;
  Lanes angle = MulAdd(t * z, Polynomial(z, TableFor(z, kAtanF32, kAtanF64)), t);
  // The diagonal includes 0 / 0 and infinity / infinity.
  angle = Select(rise == run, Select(run == 0, run, pi / 4), angle);
  angle = Select(steep, pi / 2 - angle, angle);
  angle = Select(Bits(x) < 0, pi - angle, angle);
  return CopySign(angle, y);
}

}  // namespace graphcc::codegen
