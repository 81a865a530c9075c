// For lowerings that are written as formulas over whole tensors.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/lowering/formulas.h"
#include "compiler/frontends/tensorflow/lowering/site.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::tf::networks {

using hlo::Expr;
using hlo::math::Apply;
using hlo::math::Ceil;
using hlo::math::Floor;
using lowering::InputExpr;
using lowering::LikeInput;
using lowering::WideInput;

inline Expr Clamp(Expr x, Expr low, Expr high) { return Max(Min(x, high), low); }

// A vector that runs along one dimension of `x`.
inline Expr Along(Expr vector, Expr x, int64_t dimension) {
  hlo::Dims shape(x.shape().size(), 1);
  shape[dimension] = x.size(dimension);
  return Reshape(vector, shape);
}

}  // namespace graphcc::tf::networks
