// Powers and the cube root.

#include "backends/common/math/float_format.h"
#include "backends/common/math/functions.h"

namespace graphcc::codegen {
namespace {

// e^(y ln(x)) for x >= 0. The exponential turns the product's absolute error into a relative one,
// so the product needs about ten bits more than the result.
Lanes PowOfMagnitude(Lanes x, Lanes y) {
  if (IsF32(x)) {
    mlir::Type f64 = x.builder().getF64Type();
    return Cast(Exp(Cast(y, f64) * Log(Cast(x, f64))), x.element());
  }
  Lanes power = ScaledExp(PreciseLog(x) * y, ConstantLike(x, 1));
  Lanes limit = Select(y < 0, 1 / x, x);
  return Select(IsNan(y), y, Select((x > 0) & (x < kInfinity), power, limit));
}

Lanes IsInteger(Lanes x) { return Floor(x) == x; }

}  // namespace

Lanes Pow(Lanes x, Lanes y) {
  Lanes base = Abs(x);
  Lanes magnitude = Select((base == 1) | (y == 0), 1, PowOfMagnitude(base, y));
  Lanes integral = IsInteger(y);
  Lanes odd = integral & ~IsInteger(y * 0.5);
  Lanes undefined = (x < 0) & (x > -kInfinity) & ~integral;
  return Select(undefined, kNan, Select(odd, CopySign(magnitude, x), magnitude));
}

// One Newton step repairs the few bits that e^(ln(x) / 3) loses.
Lanes Cbrt(Lanes x) {
  constexpr double kThird = 1.0 / 3;
  Lanes magnitude = Abs(x);
  Lanes guess = Exp(Log(magnitude) * kThird);
  Lanes root = MulAdd(magnitude / guess / guess - guess, kThird, guess);
  return Select((x != 0) & IsFinite(x), CopySign(root, x), x);
}

}  // namespace graphcc::codegen
