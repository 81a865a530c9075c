// The gamma function's family, the inverse error function and a Bessel function, for f32 and f64.
// Poles give what XLA gives.

#pragma once

#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::hlo::math {

Expr Lgamma(Expr x);
Expr Digamma(Expr x);
Expr Polygamma(Expr n, Expr x);
Expr Zeta(Expr x, Expr q);
Expr ErfInv(Expr x);
Expr BesselI1e(Expr x);
Expr BesselI1eOfMagnitude(Expr a);  // For a >= 0.

}  // namespace graphcc::hlo::math
