// graphcc's math library: inline code on f32 and f64 lanes that never calls libm.
//
// Every function covers the whole range, subnormals included, and treats zeros, infinities and NaN
// as C does. docs/numerics.md gives the error bounds. Only Sin, Cos, Tan and Remainder branch,
// and Sqrt on a target that has no instruction for it.

#pragma once

#include "backends/common/math/double_word.h"
#include "backends/common/math/lanes.h"

namespace graphcc::codegen {

Lanes Exp(Lanes x);
Lanes Expm1(Lanes x);
Lanes Logistic(Lanes x);
Lanes Tanh(Lanes x);
// factor * e^x for a factor of moderate size, which is applied before the result can underflow.
Lanes ScaledExp(const DoubleWord& x, Lanes factor);

Lanes Log(Lanes x);
Lanes Log1p(Lanes x);
// The logarithm of a positive, finite f64, to about 64 bits.
DoubleWord PreciseLog(Lanes x);

Lanes Pow(Lanes x, Lanes y);
Lanes Sqrt(Lanes x);
Lanes Rsqrt(Lanes x);
Lanes Cbrt(Lanes x);

struct SineAndCosine {
  Lanes sin;
  Lanes cos;
};
// Both for little more than the price of one.
SineAndCosine SinAndCos(Lanes x);
Lanes Sin(Lanes x);
Lanes Cos(Lanes x);
Lanes Tan(Lanes x);
Lanes Atan2(Lanes y, Lanes x);

Lanes Erf(Lanes x);
Lanes Erfc(Lanes x);

Lanes Floor(Lanes x);
Lanes Ceil(Lanes x);
Lanes RoundHalfToEven(Lanes x);
Lanes RoundHalfAwayFromZero(Lanes x);
// C's fmod: exact, with the sign of x.
Lanes Remainder(Lanes x, Lanes y);

}  // namespace graphcc::codegen
