// For lowerings that are written as formulas over whole tensors, and those that formats share.

#pragma once

#include <cstddef>

#include "compiler/frontends/lowering/site.h"
#include "hlo/builder/reductions.h"
#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::lowering {

using hlo::Expr;

inline Expr InputExpr(const Site& site, size_t input) { return {site.b, site.inputs[input]}; }

// In at least f32, so that a formula rounds only once.
inline Expr Widened(Expr x) { return x.With(hlo::AtLeastF32(x.builder(), x.value())); }

inline Expr WideInput(const Site& site, size_t input) { return Widened(InputExpr(site, input)); }

// Widened, and an integer as f64.
inline Expr AsFloat(Expr x) {
  return hlo::IsFloat(x.element()) ? Widened(x) : Cast(x, x.builder().getF64Type());
}

// A result in the element type of the node's first input.
inline mlir::Value LikeInput(const Site& site, Expr result) {
  return Cast(result, hlo::ElementTypeOf(site.inputs[0])).value();
}

// Inputs of the node in their common shape, as NumPy finds it.
mlir::FailureOr<Values> BroadcastInputs(const Site& site, mlir::ValueRange inputs);

// `x`, which stands for `input`, stretched to `shape`.
mlir::FailureOr<mlir::Value> BroadcastInput(const Site& site, size_t input, mlir::Value x,
                                            llvm::ArrayRef<int64_t> shape);

// The absolute value and the sign, of unsigned integers too.
Expr Magnitude(Expr x);
Expr Signum(Expr x);

inline Expr Reciprocal(Expr x) { return 1 / x; }

// The remainder that has the sign of `y`, unless it is zero.
Expr FloorMod(Expr x, Expr y);

// Whether `exponent` is the 3 of GELU's approximation, which frameworks compute as a product.
bool IsCube(const Site& site, mlir::Value exponent);

// log(e^x + e^y)
Expr LogAddExp(Expr x, Expr y);

// Between complex numbers and their parts, which lie along a further, last dimension.
Expr ComplexToPairs(Expr x);
Expr PairsToComplex(Expr pairs);

// Rows of a format's table, for an element-wise formula and for a single op.
template <Expr (*formula)(Expr)>
Lowered Unary(const auto& site) {
  return formula(InputExpr(site, 0)).value();
}

template <typename Op>
Lowered UnaryOp(const auto& site) {
  return Unary<hlo::math::Apply<Op>>(site);
}

// numpy.where
Lowered LowerBroadcastSelect(const Site& site);

}  // namespace graphcc::lowering
