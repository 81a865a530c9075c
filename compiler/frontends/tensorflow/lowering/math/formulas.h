// Makes rows of the table from element-wise formulas.

#pragma once

#include "compiler/frontends/lowering/formulas.h"
#include "compiler/frontends/tensorflow/lowering/site.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::tf {

using hlo::Expr;
using lowering::BroadcastInputs;
using lowering::InputExpr;
using lowering::LikeInput;
using lowering::Unary;
using lowering::UnaryOp;
using lowering::WideInput;
using lowering::Widened;

template <Expr (*formula)(Expr, Expr)>
Lowered Binary(const Site& site) {
  const mlir::FailureOr<Values> inputs = BroadcastInputs(site, site.inputs);
  if (failed(inputs)) return mlir::failure();
  return formula({site.b, (*inputs)[0]}, {site.b, (*inputs)[1]}).value();
}

// The same for a single op.
template <typename Op>
Lowered BinaryOp(const Site& site) {
  return Binary<hlo::math::Apply<Op, Expr>>(site);
}

}  // namespace graphcc::tf
