// For lowerings that are written as formulas over whole tensors.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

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

// An input in at least f32, so that a formula rounds only once.
inline Expr Wide(const Site& site, size_t input) {
  return lowering::Widened(InputExpr(site, input));
}

inline Expr Clamp(Expr x, Expr low, Expr high) { return Max(Min(x, high), low); }

// A vector that runs along one dimension of `x`.
inline Expr Along(Expr vector, Expr x, int64_t dimension) {
  hlo::Dims shape(x.shape().size(), 1);
  shape[dimension] = x.size(dimension);
  return Reshape(vector, shape);
}

inline mlir::LogicalResult CheckShapes(const Site& site, std::initializer_list<size_t> inputs,
                                       llvm::ArrayRef<int64_t> shape) {
  return mlir::success(llvm::all_of(
      inputs, [&](size_t input) { return succeeded(site.CheckInputShape(input, shape)); }));
}

}  // namespace graphcc::tf::networks
