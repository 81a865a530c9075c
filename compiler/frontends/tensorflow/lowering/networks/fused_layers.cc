// The ops that Grappler makes of a layer and the steps that follow it. They are taken apart again.

#include <numbers>

#include "compiler/frontends/lowering/activations.h"
#include "compiler/frontends/tensorflow/lowering/arrays/padding.h"
#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/layers.h"

namespace graphcc::tf::networks {
namespace {

FailureOr<Expr> Activate(const Site& site, llvm::StringRef name, Expr x) {
  if (name == "Identity") return x;
  if (name == "Relu") return lowering::Relu(x);
  if (name == "Relu6") return lowering::Relu6(x);
  if (name == "Elu") return lowering::Elu(x);
  if (name == "LeakyRelu") return Where(x > 0, x, x * site.Float("leakyrelu_alpha", 0.2));
  if (name == "Tanh") return lowering::Tanh(x);
  if (name == "Sigmoid") return lowering::Sigmoid(x);
  if (name == "GeluExact") return 0.5 * x * (1 + Apply<chlo::ErfOp>(x / std::sqrt(2)));
  if (name == "GeluApproximate") {
    const Expr inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    return 0.5 * x * (1 + Apply<hlo::TanhOp>(inner));
  }
  return site.Error() << "fuses the op '" << name << "', which is not supported";
}

size_t CountOperands(llvm::StringRef step) {
  if (step == "FusedBatchNorm") return 4;
  return step == "BiasAdd" || step == "Add" ? 1 : 0;
}

// The step's operands are the inputs from `first` on.
FailureOr<Value> ApplyStep(const Site& site, llvm::StringRef step, Value x, size_t first) {
  if (step == "BiasAdd") return AddBias(site, x, first);
  if (step == "FusedBatchNorm") return NormalizeByInputs(site, x, first);
  if (step == "Add") {
    if (failed(site.CheckInputShape(first, ShapeOf(x)))) return mlir::failure();
    return site.b.Add(x, site.inputs[first]);
  }
  const FailureOr<Expr> y = Activate(site, step, {site.b, hlo::AtLeastF32(site.b, x)});
  if (failed(y)) return mlir::failure();
  return LikeInput(site, *y);
}

Lowered ApplySteps(const Site& site, FailureOr<Value> x, llvm::ArrayRef<std::string> steps,
                   size_t first) {
  size_t needed = first;
  for (const std::string& step : steps) needed += CountOperands(step);
  if (needed != site.inputs.size()) {
    return site.Error() << "needs " << needed << " inputs for the ops that it fuses, but has "
                        << site.inputs.size();
  }
  for (const std::string& step : steps) {
    if (failed(x)) break;
    x = ApplyStep(site, step, *x, first);
    first += CountOperands(step);
  }
  return x;
}

Lowered LowerFusedConvolution(const Site& site) {
  return ApplySteps(site, ConvolveInputs(site, 2), site.StringList("fused_ops"), 2);
}

Lowered LowerFusedMatMul(const Site& site) {
  if (failed(site.CheckRank(0, 2, 2)) || failed(site.CheckRank(1, 2, 2))) return mlir::failure();
  const Value x = site.inputs[0];
  const Value w = site.inputs[1];
  const int64_t x_inner = site.Flag("transpose_a") ? 0 : 1;
  const int64_t w_inner = site.Flag("transpose_b") ? 1 : 0;
  if (ShapeOf(x)[x_inner] != ShapeOf(w)[w_inner]) {
    return site.Error() << "cannot multiply " << hlo::FormatType(x.getType()) << " by "
                        << hlo::FormatType(w.getType());
  }
  if (failed(site.CheckShape({ShapeOf(x)[1 - x_inner], ShapeOf(w)[1 - w_inner]}))) {
    return mlir::failure();
  }
  const Value product = site.b.DotGeneral(x, w, {}, {}, x_inner, w_inner);
  return ApplySteps(site, product, site.StringList("fused_ops"), 2);
}

Lowered LowerFusedBatchNorm(const Site& site) {
  constexpr size_t kSideInput = 5;
  Lowered outputs = LowerBatchNorm(site);
  if (failed(outputs)) return outputs;
  Strings steps(site.inputs.size() - kSideInput, "Add");
  steps.push_back(site.String("activation_mode", "Identity"));
  Lowered y = ApplySteps(site, outputs->front(), steps, kSideInput);
  if (failed(y)) return y;
  outputs->front() = y->front();
  return outputs;
}

// optimize_for_inference makes these two. The last inputs are the paddings and the filter.
Lowered PadAndConvolve(const Site& site, Value x) {
  Site step = site;
  step.inputs = {x, site.inputs.end()[-2]};
  const Lowered padded = PadWithMirrors(step);
  if (failed(padded)) return mlir::failure();
  step.inputs = {padded->front(), site.inputs.back()};
  return ConvolveInputs(step, 2);
}

Lowered LowerFusedPad(const Site& site) { return PadAndConvolve(site, site.inputs[0]); }

Lowered LowerFusedResize(const Site& site) {
  Site step = site;
  step.attributes["align_corners"] = site.Int("resize_align_corners");
  const Lowered resized = LowerBilinear(step);
  if (failed(resized)) return mlir::failure();
  return PadAndConvolve(site, site.b.Convert(resized->front(), ElementTypeOf(site.inputs[0])));
}

constexpr Lowering kLowerings[] = {
    {"FusedPadConv2D", "fif", LowerFusedPad},
    {"FusedResizeAndPadConv2D", "fiif", LowerFusedResize},
    {"_FusedBatchNormEx", "fggggf*", LowerFusedBatchNorm, kBatchNormOutputs},
    {"_FusedConv2D", "fff*", LowerFusedConvolution},
    {"_FusedDepthwiseConv2dNative", "fff*", LowerFusedConvolution},
    {"_FusedMatMul", "fff*", LowerFusedMatMul},
};

}  // namespace

llvm::ArrayRef<Lowering> FusedLayerLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
