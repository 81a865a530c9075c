// RNN, GRU and LSTM. For each direction, one dot projects the inputs of all steps, and a loop is
// left with the product by the recurrent weights. Floats narrower than f32 are widened throughout.

#include <functional>

#include "compiler/frontends/lowering/activations.h"
#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

using Exprs = llvm::SmallVector<Expr, 2>;

enum Input : uint8_t { kX, kW, kR, kBias, kLengths, kInitialHidden, kInitialCell, kPeepholes };

struct ActivationKind {
  llvm::StringLiteral name;
  Expr (*apply)(Expr x, double alpha, double beta);
  std::optional<double> alpha = std::nullopt;  // The defaults of the parameters that it has.
  std::optional<double> beta = std::nullopt;
};

template <Expr (*formula)(Expr)>
Expr Plain(Expr x, double /*alpha*/, double /*beta*/) {
  return formula(x);
}

constexpr ActivationKind kActivations[] = {
    {"Sigmoid", Plain<lowering::Sigmoid>},
    {"Tanh", Plain<lowering::Tanh>},
    {"Relu", Plain<lowering::Relu>},
    {"Softsign", Plain<lowering::Softsign>},
    {"Softplus", Plain<lowering::Softplus>},
    {"Affine", [](Expr x, double a, double b) { return a * x + b; }, 1, 0},
    {"LeakyRelu", [](Expr x, double a, double) { return Where(x < 0, a * x, x); }, 0.01},
    {"ThresholdedRelu", [](Expr x, double a, double) { return Where(x < a, 0, x); }, 1},
    {"ScaledTanh", [](Expr x, double a, double b) { return a * lowering::Tanh(b * x); }, 1, 1},
    {"HardSigmoid", [](Expr x, double a, double b) { return Min(Max(a * x + b, 0), 1); }, 0.2, 0.5},
    {"Elu", [](Expr x, double a, double) { return Where(x < 0, a * hlo::math::Expm1(x), x); }, 1},
};

using Activation = std::function<Expr(Expr)>;

// Those of every direction, one after another. `defaults` are for one direction.
FailureOr<std::vector<Activation>> ReadActivations(const Site& site, const Strings& defaults,
                                                   int64_t directions) {
  Strings names = site.StringList("activations");
  if (names.empty()) {
    for (int64_t d = 0; d < directions; ++d) llvm::append_range(names, defaults);
  }
  // The schema's own default for RNN has two, whatever the direction.
  if (names.size() != directions * defaults.size() && names.size() != 2 * defaults.size()) {
    return site.Error() << "needs " << directions * defaults.size() << " activations, but has "
                        << names.size();
  }
  Floats alphas = llvm::to_vector(llvm::reverse(site.FloatList("activation_alpha")));
  Floats betas = llvm::to_vector(llvm::reverse(site.FloatList("activation_beta")));
  const auto next = [](Floats& given, std::optional<double> fallback) {
    return fallback && !given.empty() ? given.pop_back_val() : fallback.value_or(0);
  };
  std::vector<Activation> activations;
  for (const std::string& name : names) {
    const auto* kind = llvm::find_if(kActivations, [&](const ActivationKind& known) {
      return known.name.equals_insensitive(name);
    });
    if (kind == std::end(kActivations))
      return site.Error() << "has the unknown activation '" << name << "'";
    activations.emplace_back(
        [kind, alpha = next(alphas, kind->alpha), beta = next(betas, kind->beta)](Expr x) {
          return kind->apply(x, alpha, beta);
        });
  }
  return activations;
}

// x * transpose(weights)
Expr Project(Expr x, Expr weights) {
  return x.With(
      x.builder().DotGeneral(x.value(), weights.value(), {}, {}, RankOf(x.value()) - 1, 1));
}

// The cell of one direction. Its values are [batch, gate * hidden], or [1, ...] if they are shared.
struct Cell {
  // This direction's part of an input, which has rank 2.
  Expr Own(size_t input) const {
    const Expr part = Slice(WideInput(site, input), 0, direction, direction + 1);
    return Reshape(part, part.shape().take_back(2));
  }
  Expr Gate(Expr gates, int64_t index, int64_t count = 1) const {
    return Slice(gates, 1, index * hidden, (index + count) * hidden);
  }
  Expr Activate(size_t index, Expr x) const {
    if (site.Has("clip")) x = Min(Max(x, -site.Float("clip")), site.Float("clip"));
    return activations[index](x);
  }

  const Site& site;
  int64_t direction;
  int64_t hidden;
  llvm::ArrayRef<Activation> activations;
};

// A step gets the projected input, with the bias of W, and the state: the hidden one, then any
// other. `bias` is that of R.
Exprs StepRnn(const Cell& cell, Expr input, Expr bias, const Exprs& state) {
  return {cell.Activate(0, input + Project(state[0], cell.Own(kR)) + bias)};
}

Exprs StepGru(const Cell& cell, Expr input, Expr bias, const Exprs& state) {
  const Expr hidden = state[0];
  const auto recur = [&](Expr x, int64_t first, int64_t count) {
    const Expr weights = Slice(cell.Own(kR), 0, first * cell.hidden, (first + count) * cell.hidden);
    return Project(x, weights) + cell.Gate(bias, first, count);
  };
  const bool resets_last = cell.site.Flag("linear_before_reset");
  const Expr recurrent = recur(hidden, 0, resets_last ? 3 : 2);
  const Expr update = cell.Activate(0, cell.Gate(input, 0) + cell.Gate(recurrent, 0));
  const Expr reset = cell.Activate(0, cell.Gate(input, 1) + cell.Gate(recurrent, 1));
  const Expr memory = resets_last ? reset * cell.Gate(recurrent, 2) : recur(reset * hidden, 2, 1);
  return {(1 - update) * cell.Activate(1, cell.Gate(input, 2) + memory) + update * hidden};
}

Exprs StepLstm(const Cell& cell, Expr input, Expr bias, const Exprs& state) {
  const Expr gates = input + Project(state[0], cell.Own(kR)) + bias;
  const auto gate = [&](int64_t index, Expr memory) {
    const Expr x = cell.Gate(gates, index);
    if (!cell.site.Input(kPeepholes)) return cell.Activate(0, x);
    return cell.Activate(0, x + cell.Gate(cell.Own(kPeepholes), index) * memory);
  };
  const Expr admit = gate(0, state[1]);
  const Expr keep = cell.site.Flag("input_forget") ? 1 - admit : gate(2, state[1]);
  const Expr memory = keep * state[1] + admit * cell.Activate(1, cell.Gate(gates, 3));
  return {gate(1, memory) * cell.activations[2](memory), memory};
}

struct Network {
  int64_t gates;
  int64_t states;
  Strings activations;
  Exprs (*step)(const Cell&, Expr input, Expr bias, const Exprs& state);
};

// Between the order of the node's tensors and [step or direction, batch, feature], either way.
Expr SwapLayout(const Site& site, Expr x) {
  return site.Flag("layout") ? Transpose(x, {1, 0, 2}) : x;
}

mlir::LogicalResult CheckInputs(const Site& site, const Network& network, int64_t directions) {
  if (failed(site.CheckRank(kX, 3, 3)) || failed(site.CheckRank(kR, 3, 3))) return mlir::failure();
  const Ints x = ShapeOf(site.inputs[kX]);
  const int64_t batch = x[site.Flag("layout") ? 0 : 1];
  const int64_t hidden = site.Int("hidden_size", ShapeOf(site.inputs[kR])[2]);
  if (failed(site.CheckShape({x[0], x[1], directions * network.gates, hidden})))
    return mlir::failure();
  const int64_t width = network.gates * hidden;
  const Dims state =
      site.Flag("layout") ? Dims{batch, directions, hidden} : Dims{directions, batch, hidden};
  return mlir::success(succeeded(site.CheckInputShape(kW, {directions, width, x[2]})) &&
                       succeeded(site.CheckInputShape(kR, {directions, width, hidden})) &&
                       succeeded(site.CheckInputShape(kBias, {directions, 2 * width})) &&
                       succeeded(site.CheckInputShape(kLengths, batch)) &&
                       succeeded(site.CheckInputShape(kInitialHidden, state)) &&
                       succeeded(site.CheckInputShape(kInitialCell, state)) &&
                       succeeded(site.CheckInputShape(kPeepholes, {directions, 3 * hidden})));
}

Expr InitialState(const Cell& cell, size_t input, Expr x) {
  const Site& site = cell.site;
  const Dims shape = {x.size(1), cell.hidden};
  if (!site.Input(input)) return Full(site.b, shape, x.element(), 0);
  return Reshape(
      Slice(SwapLayout(site, WideInput(site, input)), 0, cell.direction, cell.direction + 1),
      shape);
}

// The hidden state of every step, then each final state, all as [step or 1, batch, hidden].
Exprs Run(const Cell& cell, const Network& network, bool is_reverse) {
  const Site& site = cell.site;
  const Expr x = SwapLayout(site, WideInput(site, kX));
  const int64_t steps = x.size(0), batch = x.size(1), width = network.gates * cell.hidden;
  const Expr biases =
      site.Input(kBias) ? cell.Own(kBias) : Full(site.b, {1, 2 * width}, x.element(), 0);
  const Expr inputs = Project(x, cell.Own(kW)) + Reshape(Slice(biases, 1, 0, width), {1, 1, width});
  const Expr bias = Slice(biases, 1, width, 2 * width);

  // A sequence that has ended, or in reverse not yet begun, keeps its state and gives zeros.
  const auto if_reached = [&](Expr step, Expr value, Expr otherwise) {
    if (!site.Input(kLengths)) return value;
    const Expr lengths = Reshape(x.With(site.inputs[kLengths]), {batch, 1});
    return Where(Cast(step, lengths.element()) < lengths, value, otherwise);
  };
  Exprs state;
  for (int64_t i = 0; i < network.states; ++i)
    state.push_back(InitialState(cell, kInitialHidden + i, x));
  Expr y = Full(site.b, {steps, batch, cell.hidden}, x.element(), 0);
  llvm::SmallVector<Expr*> variables = {&y};
  llvm::append_range(variables, llvm::make_pointer_range(state));
  hlo::For(steps, variables, [&](Expr index) {
    const Expr t = is_reverse ? (steps - 1) - index : index;
    const Exprs next = network.step(cell, Reshape(At(inputs, 0, t), {batch, width}), bias, state);
    y = Replace(y, 0, t, Reshape(if_reached(t, next[0], 0), {1, batch, cell.hidden}));
    for (auto [value, updated] : llvm::zip_equal(state, next))
      value = if_reached(t, updated, value);
  });

  Exprs results = {y};
  const Expr first = Full(site.b, {}, site.b.getI32Type(), 0);
  for (const Expr& last : state)
    results.push_back(Reshape(if_reached(first, last, 0), {1, batch, cell.hidden}));
  return results;
}

Lowered LowerNetwork(const Site& site, const Network& network) {
  const auto direction = site.Choice("direction", {"forward", "reverse", "bidirectional"});
  if (failed(direction)) return mlir::failure();
  const int64_t directions = *direction == 2 ? 2 : 1;
  const auto activations = ReadActivations(site, network.activations, directions);
  if (failed(activations) || failed(CheckInputs(site, network, directions))) return mlir::failure();

  const int64_t hidden = ShapeOf(site.inputs[kR])[2];
  llvm::SmallVector<Exprs, 3> parts(1 + network.states);  // Of each output, by direction.
  for (int64_t d = 0; d < directions; ++d) {
    const Cell cell{site, d, hidden,
                    llvm::ArrayRef(*activations).drop_front(d * network.activations.size())};
    Exprs results = Run(cell, network, *direction == 1 || d == 1);
    results[0] = Reshape(results[0], {results[0].size(0), 1, results[0].size(1), hidden});
    for (auto [part, result] : llvm::zip_equal(parts, results)) part.push_back(result);
  }
  const mlir::Type element = ElementTypeOf(site.inputs[kX]);
  const Expr y = Cast(hlo::Concatenate(parts[0], 1), element);
  Values outputs = {(site.Flag("layout") ? Transpose(y, {2, 0, 1, 3}) : y).value()};
  for (const Exprs& part : llvm::drop_begin(parts)) {
    outputs.push_back(Cast(SwapLayout(site, hlo::Concatenate(part, 0)), element).value());
  }
  return outputs;
}

Lowered LowerRnn(const Site& site) {
  return LowerNetwork(site, {.gates = 1, .states = 1, .activations = {"Tanh"}, .step = StepRnn});
}

Lowered LowerGru(const Site& site) {
  return LowerNetwork(
      site, {.gates = 3, .states = 1, .activations = {"Sigmoid", "Tanh"}, .step = StepGru});
}

Lowered LowerLstm(const Site& site) {
  return LowerNetwork(
      site,
      {.gates = 4, .states = 2, .activations = {"Sigmoid", "Tanh", "Tanh"}, .step = StepLstm});
}

constexpr Lowering kLowerings[] = {
    {"GRU", LowerGru},
    {"LSTM", LowerLstm},
    {"RNN", LowerRnn},
};

}  // namespace

llvm::ArrayRef<Lowering> RecurrentLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
