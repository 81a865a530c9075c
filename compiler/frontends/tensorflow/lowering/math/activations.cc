// Activation functions and their gradients. A gradient takes that of the result, `dy`, with either
// the function's input `x` or its result `y`.

#include "compiler/frontends/lowering/activations.h"

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"
#include "hlo/builder/normalization.h"

namespace graphcc::tf {
namespace {

using lowering::kSeluAlpha;
using lowering::kSeluScale;

constexpr double kDefaultLeak = 0.2F;

template <Expr (*formula)(Expr)>
Lowered Activation(const Site& site) {
  return LikeInput(site, formula(WideInput(site, 0)));
}

template <Expr (*formula)(Expr, Expr)>
Lowered Gradient(const Site& site) {
  if (failed(site.CheckInputShape(1, ShapeOf(site.inputs[0])))) return mlir::failure();
  const Expr first = WideInput(site, 0);
  return LikeInput(site, formula(first, WideInput(site, 1)));
}

Expr ReluGrad(Expr dy, Expr x) { return dy * Cast(x > 0, dy.element()); }

Expr Relu6Grad(Expr dy, Expr x) { return dy * Cast((x > 0) & (x < 6), dy.element()); }

Expr EluGrad(Expr dy, Expr y) { return Where(y < 0, dy * (y + 1), dy); }

Expr Selu(Expr x) {
  return Where(x < 0, kSeluScale * kSeluAlpha * hlo::math::Expm1(x), kSeluScale * x);
}
Expr SeluGrad(Expr dy, Expr y) {
  return dy * Where(y < 0, y + kSeluScale * kSeluAlpha, kSeluScale);
}

Expr SoftsignGrad(Expr dy, Expr x) { return dy / hlo::math::Square(1 + Abs(x)); }

Expr SoftplusGrad(Expr dy, Expr x) { return dy * hlo::math::Apply<hlo::LogisticOp>(x); }
Expr SigmoidGrad(Expr y, Expr dy) { return dy * y * (1 - y); }
Expr TanhGrad(Expr y, Expr dy) { return dy * (1 - y * y); }

// The function scales its input, and the gradient scales `dy`, by the sign of the last input.
Lowered LowerLeaky(const Site& site) {
  const Expr scaled = InputExpr(site, 0);
  if (failed(site.CheckInputShape(1, scaled.shape()))) return mlir::failure();
  const Expr x = scaled.With(site.inputs.back());
  return Where(x > 0, scaled, scaled * site.Float("alpha", kDefaultLeak)).value();
}

template <Value (*normalize)(hlo::HloBuilder&, Value, Ints)>
Lowered AlongRows(const Site& site) {
  if (failed(site.CheckRank(0, 1))) return mlir::failure();
  return normalize(site.b, site.inputs[0], RankOf(site.inputs[0]) - 1);
}

constexpr Lowering kLowerings[] = {
    {"Elu", "f", Activation<lowering::Elu>},
    {"EluGrad", "ff", Gradient<EluGrad>},
    {"LeakyRelu", "f", LowerLeaky},
    {"LeakyReluGrad", "ff", LowerLeaky},
    {"LogSoftmax", "f", AlongRows<hlo::LogSoftmax>},
    {"Relu", "r", Unary<lowering::Relu>},
    {"ReluGrad", "rr", Gradient<ReluGrad>},
    {"Relu6", "r", Unary<lowering::Relu6>},
    {"Relu6Grad", "rr", Gradient<Relu6Grad>},
    {"Selu", "f", Activation<Selu>},
    {"SeluGrad", "ff", Gradient<SeluGrad>},
    {"Sigmoid", "x", UnaryOp<hlo::LogisticOp>},
    {"SigmoidGrad", "xx", Gradient<SigmoidGrad>},
    {"Softmax", "f", AlongRows<hlo::Softmax>},
    {"Softplus", "f", Activation<lowering::Softplus>},
    {"SoftplusGrad", "ff", Gradient<SoftplusGrad>},
    {"Softsign", "f", Activation<lowering::Softsign>},
    {"SoftsignGrad", "ff", Gradient<SoftsignGrad>},
    {"Tanh", "x", UnaryOp<hlo::TanhOp>},
    {"TanhGrad", "xx", Gradient<TanhGrad>},
};

}  // namespace

llvm::ArrayRef<Lowering> ActivationLowerings() { return kLowerings; }

}  // namespace graphcc::tf
