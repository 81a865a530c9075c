// Formulas whose chain rule gives what TensorFlow and PyTorch give. The usual ones have the same
// values, and are faster. But max(x, 0) has the slope 1/2 at 0, and a branch that is not selected
// still spoils the gradient if its own slope is infinite. All pass a NaN on.

#pragma once

#include "compiler/frontends/lowering/formulas.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::lowering::differentiable {

inline Expr Relu(Expr x) { return Where(x <= 0, 0, x); }

// These two have the slope 0 at the bounds.
inline Expr Saturate(Expr x, double limit) { return Where(x >= limit, limit, Relu(x)); }
inline Expr Abs(Expr x) { return x * Signum(x); }

// `x` wins a tie.
inline Expr Max(Expr x, Expr y) { return Where((x >= y) | (x != x), x, y); }
inline Expr Min(Expr x, Expr y) { return Where((x <= y) | (x != x), x, y); }

// `x` where it is linear, and elsewhere alpha * (e^(x / width) - 1).
inline Expr Elu(Expr x, Expr is_linear, double alpha, double width = 1) {
  return Where(is_linear, x, alpha * hlo::math::Expm1(Where(is_linear, 0, x) / width));
}

inline Expr Softplus(Expr x) {
  return Relu(x) + hlo::math::Log1p(hlo::math::Exp(Where(x > 0, -x, x)));
}

}  // namespace graphcc::lowering::differentiable
