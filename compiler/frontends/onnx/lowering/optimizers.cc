// One step of gradient descent. The inputs are the learning rate and the step count, then all
// weights, then their gradients, and then each kind of state in turn. The outputs are the new
// weights and the new states.

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {
namespace {

using Exprs = llvm::SmallVector<Expr, 3>;

// Of one tensor of weights.
struct Step {
  Expr rate;
  Expr count;
  Expr weights;
  Expr gradient;  // With that of the regularisation.
  Exprs state;
};

template <Exprs (*update)(const Site&, const Step&), size_t num_states>
Lowered Optimizer(const Site& site) {
  const FailureOr<Value> rate = site.ScalarInput(0);
  const FailureOr<Value> count = site.ScalarInput(1);
  if (failed(rate) || failed(count)) return mlir::failure();
  const llvm::ArrayRef<Value> tensors = llvm::ArrayRef(site.inputs).drop_front(2);
  if (tensors.size() % (2 + num_states) != 0) {
    return site.Error() << "needs " << 2 + num_states << " tensors for each weight, but has "
                        << tensors.size();
  }
  const size_t n = tensors.size() / (2 + num_states);
  Values outputs((1 + num_states) * n);
  for (size_t i = 0; i < n; ++i) {
    Values own;
    for (size_t j = i; j < tensors.size(); j += n) own.push_back(tensors[j]);
    const FailureOr<Values> aligned = BroadcastInputs(site, own);
    if (failed(aligned)) return mlir::failure();
    const Expr x(site.b, aligned->front());
    const auto read = [&](Value value) { return Cast(x.With(value), x.element()); };
    const Step step = {read(*rate), read(*count), x,
                       site.Float("norm_coefficient") * x + read((*aligned)[1]),
                       llvm::map_to_vector<3>(llvm::drop_begin(*aligned, 2), read)};
    for (const auto [j, y] : llvm::enumerate(update(site, step))) outputs[j * n + i] = y.value();
  }
  return outputs;
}

Exprs Adagrad(const Site& site, const Step& step) {
  const Expr rate = step.rate / (1 + step.count * site.Float("decay_factor"));
  const Expr squares = step.state[0] + step.gradient * step.gradient;
  return {step.weights - rate * step.gradient / (Sqrt(squares) + site.Float("epsilon")), squares};
}

Exprs Adam(const Site& site, const Step& step) {
  const double alpha = site.Float("alpha");
  const double beta = site.Float("beta");
  const Expr mean = alpha * step.state[0] + (1 - alpha) * step.gradient;
  const Expr squares = beta * step.state[1] + (1 - beta) * step.gradient * step.gradient;
  const auto filled = [&](double decay) {
    return 1 - mean.With(site.b.Pow(FullLike(step.count, decay).value(), step.count.value()));
  };
  const Expr rate = step.rate * Where(step.count > 0, Sqrt(filled(beta)) / filled(alpha), 1);
  const Expr weights = step.weights - rate * mean / (Sqrt(squares) + site.Float("epsilon"));
  return {(1 - site.Float("norm_coefficient_post")) * weights, mean, squares};
}

Exprs Momentum(const Site& site, const Step& step) {
  const double alpha = site.Float("alpha");
  const Expr beta = Where(step.count > 0, FullLike(step.count, site.Float("beta")), 1);
  const Expr velocity = alpha * step.state[0] + beta * step.gradient;
  const bool looks_ahead = site.String("mode") == "nesterov";
  return {step.weights - step.rate * (looks_ahead ? step.gradient + alpha * velocity : velocity),
          velocity};
}

Lowered LowerMomentum(const Site& site) {
  if (failed(site.Choice("mode", {"standard", "nesterov"}))) return mlir::failure();
  return Optimizer<Momentum, 1>(site);
}

constexpr llvm::StringLiteral kDomain = "ai.onnx.preview.training";

constexpr Lowering kRows[] = {
    {.op = "Adagrad", .lower = Optimizer<Adagrad, 1>, .domain = kDomain},
    {.op = "Adam", .lower = Optimizer<Adam, 2>, .domain = kDomain},
    {.op = "Momentum", .lower = LowerMomentum, .domain = kDomain},
};

}  // namespace

llvm::ArrayRef<Lowering> OptimizerLowerings() { return kRows; }

}  // namespace graphcc::onnx
