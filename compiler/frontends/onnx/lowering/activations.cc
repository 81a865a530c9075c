// Activation functions. Each is computed in at least f32.

#include "compiler/frontends/lowering/activations.h"

#include <cmath>
#include <numbers>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/ir/ops.h"

namespace graphcc::onnx {
namespace {

using Formula = FailureOr<Expr> (*)(const Site&, Expr);

template <Formula formula>
Lowered Activation(const Site& site) {
  const FailureOr<Expr> y = formula(site, AsFloat(InputExpr(site, 0)));
  if (failed(y)) return mlir::failure();
  return LikeInput(site, *y);
}

// The activation of the first input, times the second.
template <Formula formula>
Lowered Gated(const Site& site) {
  if (failed(site.CheckInputShape(1, ShapeOf(site.inputs[0])))) return mlir::failure();
  const FailureOr<Expr> gate = formula(site, WideInput(site, 0));
  if (failed(gate)) return mlir::failure();
  return LikeInput(site, *gate * WideInput(site, 1));
}

Expr ClampToUnit(Expr x) { return Min(Max(x, 0), 1); }

FailureOr<Expr> Celu(const Site& site, Expr x) {
  const double alpha = site.Float("alpha");
  return Where(x > 0, x, alpha * Apply<hlo::Expm1Op>(x / alpha));
}

FailureOr<Expr> Elu(const Site& site, Expr x) {
  return Where(x > 0, x, site.Float("alpha") * Apply<hlo::Expm1Op>(x));
}

FailureOr<Expr> Selu(const Site& site, Expr x) { return site.Float("gamma") * *Elu(site, x); }

// (1 + tanh(u)) / 2 is the logistic function of 2u, which does not cancel for negative u.
FailureOr<Expr> Gelu(const Site& site, Expr x) {
  const FailureOr<size_t> uses_tanh = site.Choice("approximate", {"none", "tanh"});
  if (failed(uses_tanh)) return mlir::failure();
  if (*uses_tanh == 0) return 0.5 * x * (1 + Apply<chlo::ErfOp>(x * std::sqrt(0.5)));
  const double slope = 2 * std::sqrt(2 / std::numbers::pi);
  return x * Apply<hlo::LogisticOp>(x * (slope + slope * 0.044715 * (x * x)));
}

FailureOr<Expr> HardSigmoid(const Site& site, Expr x) {
  return ClampToUnit(site.Float("alpha") * x + site.Float("beta"));
}

FailureOr<Expr> HardSwish(const Site&, Expr x) { return x * ClampToUnit(x * (1.0 / 6) + 0.5); }

FailureOr<Expr> LeakyRelu(const Site& site, Expr x) {
  return Where(x < 0, site.Float("alpha") * x, x);
}

FailureOr<Expr> Softplus(const Site&, Expr x) { return lowering::Softplus(x); }

FailureOr<Expr> Mish(const Site&, Expr x) { return x * lowering::Tanh(lowering::Softplus(x)); }

FailureOr<Expr> Shrink(const Site& site, Expr x) {
  const double bias = site.Float("bias");
  const double threshold = site.Float("lambd");
  return Where(x < -threshold, x + bias, Where(x > threshold, x - bias, 0));
}

FailureOr<Expr> Softsign(const Site&, Expr x) { return lowering::Softsign(x); }

FailureOr<Expr> Swish(const Site& site, Expr x) {
  return x * Apply<hlo::LogisticOp>(site.Float("alpha") * x);
}

FailureOr<Expr> ThresholdedRelu(const Site& site, Expr x) {
  return Where(x > site.Float("alpha"), x, 0);
}

Lowered LowerPRelu(const Site& site) {
  const Expr x = InputExpr(site, 0);
  Value given = site.inputs[1];
  if (site.opset < 7 && RankOf(given) == 1 && x.shape().size() > 2) {  // One per channel.
    given = site.b.Reshape(given, hlo::Join(ShapeOf(given), Dims(x.shape().size() - 2, 1)));
  }
  const FailureOr<Value> slope = BroadcastInput(site, 1, given, x.shape());
  if (failed(slope)) return mlir::failure();
  return Where(x < 0, x.With(*slope) * x, x).value();
}

constexpr Lowering kRows[] = {
    {"Celu", Activation<Celu>},
    {"Elu", Activation<Elu>},
    {"GeGLU", Gated<Gelu>},
    {"Gelu", Activation<Gelu>},
    {"HardSigmoid", Activation<HardSigmoid>},
    {"HardSwish", Activation<HardSwish>},
    {"LeakyRelu", Activation<LeakyRelu>},
    {"Mish", Activation<Mish>},
    {"PRelu", LowerPRelu},
    {"Relu", Unary<lowering::Relu>},
    {"Selu", Activation<Selu>},
    {"Shrink", Activation<Shrink>},
    {"Softplus", Activation<Softplus>},
    {"Softsign", Activation<Softsign>},
    {"SwiGLU", Gated<Swish>},
    {"Swish", Activation<Swish>},
    {"ThresholdedRelu", Activation<ThresholdedRelu>},
};

}  // namespace

llvm::ArrayRef<Lowering> ActivationLowerings() { return kRows; }

}  // namespace graphcc::onnx
