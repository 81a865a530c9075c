#include "compiler/frontends/onnx/lowering/differentiable.h"

#include <tuple>

#include "compiler/frontends/lowering/differentiable.h"
#include "compiler/frontends/onnx/lowering/formulas.h"

namespace graphcc::onnx {
namespace {

namespace slopes = lowering::differentiable;

Expr Elu(const Site& site, Expr x) { return slopes::Elu(x, x > 0, site.Float("alpha")); }

Expr Celu(const Site& site, Expr x) {
  return slopes::Elu(x, x > 0, site.Float("alpha"), /*width=*/site.Float("alpha"));
}

// `x` gets the gradient at the bounds, as in torch.clamp.
Expr Clip(const Site& site, Expr x) {
  for (const auto [input, name, limit] :
       {std::tuple(1, "min", &slopes::Max), {2, "max", &slopes::Min}}) {
    if (site.Has(name)) x = limit(x, FullLike(x, site.Float(name)));
    if (site.Input(input)) x = limit(x, Reshape(WideInput(site, input), {}));
  }
  return x;
}

Expr HardSigmoid(const Site& site, Expr x) {
  return slopes::Saturate(site.Float("alpha") * x + site.Float("beta"), 1);
}

Expr PRelu(const Site& site, Expr x) {
  const FailureOr<Value> slope = BroadcastInput(site, 1, site.inputs[1], x.shape());
  return Where(x > 0, x, Widened(x.With(slope.value_or(nullptr))) * x);
}

struct Row {
  llvm::StringLiteral op;
  Expr (*formula)(const Site&, Expr);
  int64_t since = 1;
};

constexpr Row kRows[] = {
    {"Abs", [](const Site&, Expr x) { return slopes::Abs(x); }},
    {"Celu", Celu},
    {"Clip", Clip},
    {"Elu", Elu},
    {"HardSigmoid", HardSigmoid},
    {"HardSwish", [](const Site&, Expr x) { return x * slopes::Saturate(x + 3, 6) / 6; }},
    {"LeakyRelu", [](const Site& s, Expr x) { return Where(x > 0, x, s.Float("alpha") * x); }},
    {"Mish", [](const Site&, Expr x) { return x * Apply<hlo::TanhOp>(slopes::Softplus(x)); }},
    {"PRelu", PRelu, 7},  // Older opsets align the slopes in another way.
    {"Relu", [](const Site&, Expr x) { return slopes::Relu(x); }},
    {"Selu", [](const Site& s, Expr x) { return s.Float("gamma") * Elu(s, x); }},
    {"Softplus", [](const Site&, Expr x) { return slopes::Softplus(x); }},
};

}  // namespace

Values WithPyTorchSlopes(const Site& site, Values outputs) {
  const Row* row = llvm::find_if(
      kRows, [&](const Row& each) { return each.op == site.op && each.since <= site.opset; });
  if (row == std::end(kRows) || !hlo::IsFloat(ElementTypeOf(outputs[0]))) return outputs;
  return {LikeInput(site, row->formula(site, WideInput(site, 0)))};
}

}  // namespace graphcc::onnx
