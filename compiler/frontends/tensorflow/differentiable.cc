#include "compiler/frontends/tensorflow/differentiable.h"

#include "compiler/frontends/lowering/activations.h"
#include "compiler/frontends/lowering/differentiable.h"
#include "hlo/builder/gradient_markers.h"
#include "hlo/builder/normalization.h"

namespace graphcc::tf {
namespace {

namespace slopes = lowering::differentiable;
using hlo::Expr;
using lowering::kSeluAlpha;
using lowering::kSeluScale;

using Inputs = llvm::ArrayRef<Expr>;  // Of one shape, and in at least f32.

// Zero where `is_zero`, and elsewhere the formula, which is kept from seeing the other `y`.
template <typename Formula>
Expr ZeroWhere(Expr is_zero, Expr y, Formula formula) {
  return Where(is_zero, 0, formula(Where(is_zero, 1, y)));
}

Expr DivNoNan(Inputs x) {
  return ZeroWhere(x[1] == 0, x[1], [&](Expr y) { return x[0] / y; });
}
Expr Xdivy(Inputs x) {
  return ZeroWhere(x[0] == 0, x[1], [&](Expr y) { return x[0] / y; });
}
Expr Xlogy(Inputs x) {
  return ZeroWhere(x[0] == 0, x[1], [&](Expr y) { return x[0] * hlo::math::Log(y); });
}
Expr Xlog1py(Inputs x) {
  return ZeroWhere(x[0] == 0, x[1], [&](Expr y) { return x[0] * hlo::math::Log1p(y); });
}
Expr MulNoNan(Inputs x) { return Where((x[1] == 0) & ~hlo::math::IsFinite(x[0]), 0, x[0]) * x[1]; }

struct Row {
  llvm::StringLiteral op;
  Expr (*formula)(Inputs);
};

constexpr Row kRows[] = {
    {"Abs", [](Inputs x) { return slopes::Abs(x[0]); }},
    {"ClipByValue", [](Inputs x) { return slopes::Max(slopes::Min(x[0], x[2]), x[1]); }},
    {"DivNoNan", DivNoNan},
    {"Elu", [](Inputs x) { return slopes::Elu(x[0], x[0] >= 0, 1); }},
    {"Maximum", [](Inputs x) { return slopes::Max(x[0], x[1]); }},
    {"Minimum", [](Inputs x) { return slopes::Min(x[0], x[1]); }},
    {"MulNoNan", MulNoNan},
    {"Relu", [](Inputs x) { return slopes::Relu(x[0]); }},
    {"Relu6", [](Inputs x) { return slopes::Saturate(x[0], 6); }},
    {"Selu", [](Inputs x) { return kSeluScale * slopes::Elu(x[0], x[0] >= 0, kSeluAlpha); }},
    {"Softplus", [](Inputs x) { return slopes::Softplus(x[0]); }},
    {"Xdivy", Xdivy},
    {"Xlog1py", Xlog1py},
    {"Xlogy", Xlogy},
};

llvm::SmallVector<Expr> ReadInputs(const Site& site) {
  const Values inputs = lowering::BroadcastInputs(site, site.inputs).value_or(Values());
  return llvm::map_to_vector(inputs, [&](mlir::Value x) { return lowering::Widened({site.b, x}); });
}

// TensorFlow's gradient is softmax - labels, as if each row of labels added up to 1. This is zero,
// and has the slope that is missing where one does not.
Expr CrossEntropyCorrection(const Site& site, Expr logits, Expr labels) {
  constexpr int64_t kClasses = 1;
  const auto stop = [&](Expr x) {
    return x.With(hlo::StopGradient(site.b, site.b.getLoc(), x.value()));
  };
  const Expr softmax = logits.With(hlo::Softmax(site.b, logits.value(), kClasses));
  const Expr slope = stop((1 - Sum(labels, kClasses)) * softmax);
  const Expr zeros = Where(hlo::math::IsFinite(logits), logits - stop(logits), 0);
  return Reshape(Sum(slope * zeros, kClasses), logits.size(0));
}

}  // namespace

Values WithTensorFlowSlopes(const Site& site, Values outputs) {
  if (site.op == "SoftmaxCrossEntropyWithLogits") {
    const llvm::SmallVector<Expr> x = ReadInputs(site);
    const mlir::Value zeros = lowering::LikeInput(site, CrossEntropyCorrection(site, x[0], x[1]));
    outputs[0] = site.b.Add(outputs[0], zeros);
  }
  const Row* row = llvm::find_if(kRows, [&](const Row& each) { return each.op == site.op; });
  if (row == std::end(kRows) || !hlo::IsFloat(hlo::ElementTypeOf(outputs[0]))) return outputs;
  return {lowering::LikeInput(site, row->formula(ReadInputs(site)))};
}

std::optional<Function> StraightThroughEstimator(const Node& node) {
  const llvm::StringRef op = node.op;
  const bool is_fake = op.starts_with("FakeQuantWithMinMax");
  if ((!is_fake && !op.starts_with("QuantizeAndDequantize")) || op.contains("Grad")) {
    return std::nullopt;
  }
  Function function = {.arguments = {{"cotangent"}}};
  for (int64_t i = 0; i < std::ssize(node.inputs); ++i) function.arguments.push_back({"input", i});
  if (!is_fake && !op.ends_with("V4")) {
    function.results = {function.arguments.front()};
    return function;
  }
  function.nodes.push_back({.name = "gradient",
                            .op = node.op + (is_fake ? "Gradient" : "Grad"),
                            .inputs = function.arguments,
                            .attributes = node.attributes});
  for (int64_t i = 0; i < std::ssize(node.inputs); ++i) function.results.push_back({"gradient", i});
  return function;
}

}  // namespace graphcc::tf
