// The activations that several ops apply. differentiable.h has their forms for gradients.

#pragma once

#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::lowering {

using hlo::Expr;

inline constexpr double kSeluScale = 1.0507009873554804934;
inline constexpr double kSeluAlpha = 1.6732632423543772848;

inline Expr Relu(Expr x) { return Max(x, 0); }
inline Expr Relu6(Expr x) { return Min(Relu(x), 6); }
inline Expr Elu(Expr x) { return Where(x < 0, hlo::math::Expm1(x), x); }
inline Expr Sigmoid(Expr x) { return hlo::math::Apply<hlo::LogisticOp>(x); }
inline Expr Tanh(Expr x) { return hlo::math::Apply<hlo::TanhOp>(x); }
inline Expr Softsign(Expr x) { return x / (1 + Abs(x)); }

// log(1 + e^x), arranged so that e^x cannot overflow.
inline Expr Softplus(Expr x) { return Max(x, 0) + hlo::math::Log1p(hlo::math::Exp(-Abs(x))); }

}  // namespace graphcc::lowering
