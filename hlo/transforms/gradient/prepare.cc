// CHLO's functions, FFTs, cholesky and triangular_solve are not expanded yet: their own rules are
// more accurate, and cheaper, than the derivatives of their expansions.

#include "hlo/transforms/gradient/prepare.h"

#include "hlo/literal/constants.h"
#include "hlo/transforms/expand/chlo/expand_chlo.h"
#include "hlo/transforms/expand/linalg/expand_linalg.h"
#include "hlo/transforms/expand/math/special_functions.h"
#include "hlo/transforms/expand/ops/expand_ops.h"
#include "hlo/transforms/expand/regions/expand_for_kernels.h"
#include "hlo/transforms/gradient/markers.h"
#include "hlo/transforms/inline_calls.h"
#include "hlo/transforms/simplify/simplify.h"
#include "hlo/transforms/specialize/specialize_shapes.h"
#include "mlir/IR/Matchers.h"

namespace graphcc::hlo::gradient {
namespace {

using mlir::Value;

bool IsOne(Value x) { return matchPattern(SplatValue(x), mlir::m_OneFloat()); }

// JAX writes a sigmoid as 1 / (1 + e^-x). Where e^-x overflows, the chain rule would give NaN.
void RestoreLogistic(DivOp quotient) {
  auto sum = quotient.getRhs().getDefiningOp<AddOp>();
  if (!sum || !IsOne(quotient.getLhs()) || !IsOne(sum.getRhs())) return;
  auto power = sum.getLhs().getDefiningOp<ExpOp>();
  if (!power) return;
  HloBuilder b(quotient);
  auto negation = power.getOperand().getDefiningOp<NegOp>();
  quotient.replaceAllUsesWith(
      b.Logistic(negation ? negation.getOperand() : b.Neg(power.getOperand())));
  quotient.erase();
}

// Its derivative would need I0, which is no op. The usual expansion copies a sign bit by bit.
void ExpandBessel(chlo::BesselI1eOp op) {
  if (IsComplex(ElementTypeOf(op))) return;
  HloBuilder b(op);
  const mlir::Type element = ElementTypeOf(op);
  const Expr x = Cast({b, op.getOperand()}, element.isF64() ? element : b.getF32Type());
  const Expr sign = Where(x < 0, FullLike(x, -1), 1);
  op.replaceAllUsesWith(Cast(sign * math::BesselI1eOfMagnitude(sign * x), element).value());
  op.erase();
}

}  // namespace

mlir::LogicalResult Prepare(mlir::ModuleOp module) {
  if (failed(InlineCalls(module)) || failed(SpecializeShapes(module)) ||
      failed(CheckMarkers(module)) || failed(RestoreChloCalls(module)) ||
      failed(ExpandLinalgCalls(module)) || failed(ExpandOps(module)) ||
      failed(ExpandForKernels(module)) || failed(Simplify(module))) {
    return mlir::failure();
  }
  module.walk(RestoreLogistic);
  module.walk(ExpandBessel);
  return mlir::success();
}

}  // namespace graphcc::hlo::gradient
