// One step of an optimiser. Its inputs are a variable, that variable's slots, a gradient `g` and
// some scalars. A formula takes them in the op's order, and gives the new variable and slots.

#include <tuple>

#include "compiler/frontends/tensorflow/lowering/state/families.h"
#include "hlo/builder/indexing.h"

namespace graphcc::tf {
namespace {

using hlo::HloBuilder;

Value OneMinus(HloBuilder& b, Value x) { return b.Sub(b.Like(x, 1), x); }

// Moves an exponential average towards `x`.
Value Average(HloBuilder& b, Value average, Value x, Value decay) {
  return b.Add(average, b.Mul(b.Sub(x, average), OneMinus(b, decay)));
}

Value Descend(HloBuilder& b, Value var, Value rate, Value direction) {
  return b.Sub(var, b.Mul(direction, rate));
}

Values GradientDescent(const Site& site, Value var, Value rate, Value g) {
  return {Descend(site.b, var, rate, g)};
}

Values Momentum(const Site& site, Value var, Value sum, Value rate, Value g, Value momentum) {
  HloBuilder& b = site.b;
  const auto advance = [&](Value x) { return b.Add(b.Mul(x, momentum), g); };
  sum = advance(sum);
  return {Descend(b, var, rate, site.Flag("use_nesterov") ? advance(sum) : sum), sum};
}

Values KerasMomentum(const Site& site, Value var, Value velocity, Value rate, Value g,
                     Value momentum) {
  HloBuilder& b = site.b;
  const auto advance = [&](Value x) { return Descend(b, b.Mul(x, momentum), rate, g); };
  velocity = advance(velocity);
  return {b.Add(var, site.Flag("use_nesterov") ? advance(velocity) : velocity), velocity};
}

Value AdamStep(HloBuilder& b, Value m, Value v, Value beta1_power, Value beta2_power, Value rate,
               Value epsilon) {
  rate = b.Div(b.Mul(rate, b.Sqrt(OneMinus(b, beta2_power))), OneMinus(b, beta1_power));
  return b.Div(b.Mul(m, rate), b.Add(b.Sqrt(v), epsilon));
}

Values Adam(const Site& site, Value var, Value m, Value v, Value beta1_power, Value beta2_power,
            Value rate, Value beta1, Value beta2, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  m = Average(b, m, g, beta1);
  v = Average(b, v, b.Square(g), beta2);
  const Value ahead = site.Flag("use_nesterov") ? Average(b, m, g, beta1) : m;
  return {b.Sub(var, AdamStep(b, ahead, v, beta1_power, beta2_power, rate, epsilon)), m, v};
}

Values Amsgrad(const Site& site, Value var, Value m, Value v, Value peak, Value beta1_power,
               Value beta2_power, Value rate, Value beta1, Value beta2, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  m = Average(b, m, g, beta1);
  v = Average(b, v, b.Square(g), beta2);
  peak = b.Max(peak, v);
  return {b.Sub(var, AdamStep(b, m, peak, beta1_power, beta2_power, rate, epsilon)), m, v, peak};
}

Values AdaMax(const Site& site, Value var, Value m, Value v, Value beta1_power, Value rate,
              Value beta1, Value beta2, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  m = Average(b, m, g, beta1);
  v = b.Max(b.Mul(v, beta2), b.Abs(g));
  rate = b.Div(rate, OneMinus(b, beta1_power));
  return {Descend(b, var, rate, b.Div(m, b.Add(v, epsilon))), m, v};
}

Values AdagradV2(const Site& site, Value var, Value squares, Value rate, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  if (site.Flag("update_slots", true)) squares = b.Add(squares, b.Square(g));
  return {Descend(b, var, rate, b.Div(g, b.Add(b.Sqrt(squares), epsilon))), squares};
}

Values Adagrad(const Site& site, Value var, Value squares, Value rate, Value g) {
  return AdagradV2(site, var, squares, rate, site.b.ZerosLike(rate), g);
}

Values Adadelta(const Site& site, Value var, Value squares, Value step_squares, Value rate,
                Value rho, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  squares = Average(b, squares, b.Square(g), rho);
  const Value scale = b.Mul(b.Sqrt(b.Add(step_squares, epsilon)), b.Rsqrt(b.Add(squares, epsilon)));
  const Value step = b.Mul(scale, g);
  return {Descend(b, var, rate, step), squares, Average(b, step_squares, b.Square(step), rho)};
}

Value RmsVelocity(HloBuilder& b, Value velocity, Value spread, Value rate, Value momentum,
                  Value epsilon, Value g) {
  return b.Add(b.Mul(velocity, momentum), b.Div(b.Mul(g, rate), b.Sqrt(b.Add(spread, epsilon))));
}

Values RmsProp(const Site& site, Value var, Value squares, Value velocity, Value rate, Value rho,
               Value momentum, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  squares = Average(b, squares, b.Square(g), rho);
  velocity = RmsVelocity(b, velocity, squares, rate, momentum, epsilon, g);
  return {b.Sub(var, velocity), squares, velocity};
}

Values CenteredRmsProp(const Site& site, Value var, Value mean, Value squares, Value velocity,
                       Value rate, Value rho, Value momentum, Value epsilon, Value g) {
  HloBuilder& b = site.b;
  mean = Average(b, mean, g, rho);
  squares = Average(b, squares, b.Square(g), rho);
  velocity = RmsVelocity(b, velocity, b.Sub(squares, b.Square(mean)), rate, momentum, epsilon, g);
  return {b.Sub(var, velocity), mean, squares, velocity};
}

Values FtrlV2(const Site& site, Value var, Value squares, Value linear, Value g, Value rate,
              Value l1, Value l2, Value shrinkage, Value rate_power) {
  HloBuilder& b = site.b;
  // With this flag every term is `rate` times as large, which lets the rate be zero.
  const bool is_scaled = site.Flag("multiply_linear_by_lr");
  const auto times_rate = [&](Value x) { return is_scaled ? b.Mul(x, rate) : x; };
  const auto over_rate = [&](Value x) { return is_scaled ? x : b.Div(x, rate); };
  const Value old_root = b.Pow(squares, b.Neg(rate_power));
  squares = b.Add(squares, b.Square(g));
  const Value root = b.Pow(squares, b.Neg(rate_power));
  const Value shrunk = times_rate(b.Add(g, b.Mul(b.Add(shrinkage, shrinkage), var)));
  linear = b.Add(linear, b.Sub(shrunk, b.Mul(over_rate(b.Sub(root, old_root)), var)));
  l1 = times_rate(l1);
  const Value quadratic = b.Add(over_rate(root), times_rate(b.Add(l2, l2)));
  const Value solution = b.Div(b.Sub(b.Mul(b.Sign(linear), l1), linear), quadratic);
  return {b.Select(b.Gt(b.Abs(linear), l1), solution, b.ZerosLike(var)), squares, linear};
}

Values Ftrl(const Site& site, Value var, Value squares, Value linear, Value g, Value rate, Value l1,
            Value l2, Value rate_power) {
  return FtrlV2(site, var, squares, linear, g, rate, l1, l2, site.b.ZerosLike(l2), rate_power);
}

Values Proximal(const Site& site, Value var, Value rate, Value l1, Value l2, Value g) {
  HloBuilder& b = site.b;
  const Value zero = b.ZerosLike(l1);
  var = Descend(b, var, rate, g);
  const Value size = b.Max(Descend(b, b.Abs(var), rate, b.Max(l1, zero)), zero);
  return {b.Div(b.Mul(b.Sign(var), size), b.Add(b.Like(l2, 1), b.Mul(l2, rate)))};
}

Values ProximalAdagrad(const Site& site, Value var, Value squares, Value rate, Value l1, Value l2,
                       Value g) {
  HloBuilder& b = site.b;
  squares = b.Add(squares, b.Square(g));
  return {Proximal(site, var, b.Mul(rate, b.Rsqrt(squares)), l1, l2, g)[0], squares};
}

// AddSign and PowerSign take longer steps where the gradient has the sign of its average.
template <bool kIsPower>
Values BySign(const Site& site, Value var, Value m, Value rate, Value base, Value decay, Value beta,
              Value g) {
  HloBuilder& b = site.b;
  m = Average(b, m, g, beta);
  const Value agreement = b.Mul(decay, b.Mul(b.Sign(g), b.Sign(m)));
  const Value scale = kIsPower ? b.Exp(b.Mul(base, agreement)) : b.Add(base, agreement);
  return {Descend(b, var, rate, b.Mul(scale, g)), m};
}

// The inputs, with each variable read. Those must have the type `type`.
FailureOr<Values> Operands(const Site& site, size_t gradient, mlir::Type type) {
  Values operands;
  for (auto [i, input] : llvm::enumerate(site.inputs)) {
    const bool is_variable = site.importer.CellOf(input) != nullptr;
    FailureOr<Value> operand = input;
    if (i != gradient) operand = is_variable ? site.Read(i) : site.ScalarInput(i);
    if (failed(operand)) return mlir::failure();
    if (is_variable && operand->getType() != type) {
      return site.Error() << "has a gradient of " << hlo::FormatType(type) << ", but "
                          << site.InputName(i) << " holds " << hlo::FormatType(operand->getType());
    }
    operands.push_back(*operand);
  }
  return operands;
}

template <typename... Parameters>
Values CallWith(Values (*formula)(const Site&, Parameters...), const Site& site,
                const Values& operands) {
  const Value* next = operands.begin();
  // Braces, unlike a call, take their elements in order.
  return std::apply(formula, std::tuple<const Site&, Parameters...>{site, Parameters(*next++)...});
}

Lowered Store(const Site& site, const Values& variables) {
  for (auto [i, value] : llvm::enumerate(variables)) {
    if (failed(site.Write(i, value))) return mlir::failure();
  }
  return site.inputs[0];
}

// The gradient is the last input, unless `kGradient` says otherwise.
template <auto kFormula, size_t kGradient = 0>
Lowered Apply(const Site& site) {
  const size_t gradient = kGradient != 0 ? kGradient : site.inputs.size() - 1;
  const FailureOr<Values> operands = Operands(site, gradient, site.inputs[gradient].getType());
  if (failed(operands)) return mlir::failure();
  return Store(site, CallWith(kFormula, site, *operands));
}

// The same without the indices, which follow a gradient that has a row for each.
FailureOr<Values> SparseOperands(const Site& site, size_t gradient) {
  const FailureOr<Value> var = site.Read(0);
  if (failed(var) || failed(site.CheckRank(gradient + 1, 1, 1))) return mlir::failure();
  if (RankOf(*var) == 0) return site.Error() << "cannot update the rows of a scalar";
  const Dims shape = hlo::Join(ShapeOf(site.inputs[gradient + 1]), ShapeOf(*var).drop_front());
  if (failed(site.CheckInputShape(gradient, shape))) return mlir::failure();
  Site dense = site;
  dense.inputs.erase(dense.inputs.begin() + gradient + 1);
  return Operands(dense, gradient, hlo::TensorTypeOf(site.inputs[gradient]).clone(ShapeOf(*var)));
}

// The rows take turns, so that an index that repeats makes several steps.
Lowered StepRows(const Site& site, size_t gradient,
                 llvm::function_ref<Values(const Values&)> formula) {
  HloBuilder& b = site.b;
  const FailureOr<Values> operands = SparseOperands(site, gradient);
  if (failed(operands)) return mlir::failure();
  const Value indices = site.inputs[gradient + 1];
  const auto step = [&](Value i, mlir::ValueRange variables) {
    const Value index = b.DynamicSliceInDim(indices, 0, i, 1);
    Values rows = *operands;
    for (auto [x, row] : llvm::zip_first(variables, rows)) row = hlo::Take(b, x, index, 0);
    rows[gradient] = b.DynamicSliceInDim(rows[gradient], 0, i, 1);
    Values updated = formula(rows);
    for (auto [x, row] : llvm::zip_equal(variables, updated)) {
      row = hlo::ScatterNd(b, x, b.Reshape(index, {1, 1}), row, hlo::Overwrite);
    }
    return updated;
  };
  const int64_t rows = ShapeOf(indices)[0];
  if (rows == 0) return site.inputs[0];
  const size_t count =
      llvm::count_if(site.inputs, [&](Value x) { return site.importer.CellOf(x) != nullptr; });
  return Store(site, b.For(rows, mlir::ValueRange(*operands).take_front(count), step));
}

template <auto kFormula, size_t kGradient>
Lowered ApplyToRows(const Site& site) {
  return StepRows(site, kGradient,
                  [&](const Values& operands) { return CallWith(kFormula, site, operands); });
}

constexpr Lowering kLowerings[] = {
    {"ResourceApplyGradientDescent", "wxx", Apply<GradientDescent>},
    {"ApplyGradientDescent", "wxx", Apply<GradientDescent>},
    {"ResourceApplyMomentum", "wwxxx", Apply<Momentum, 3>},
    {"ApplyMomentum", "wwxxx", Apply<Momentum, 3>},
    {"ResourceApplyKerasMomentum", "wwxxx", Apply<KerasMomentum, 3>},
    {"ResourceApplyAdam", "wwwxxxxxxx", Apply<Adam>},
    {"ApplyAdam", "wwwxxxxxxx", Apply<Adam>},
    {"ResourceApplyAdamWithAmsgrad", "wwwwfffffff", Apply<Amsgrad>},
    {"ResourceApplyAdaMax", "wwwffffff", Apply<AdaMax>},
    {"ApplyAdaMax", "wwwffffff", Apply<AdaMax>},
    {"ResourceApplyAdagrad", "wwxx", Apply<Adagrad>},
    {"ApplyAdagrad", "wwxx", Apply<Adagrad>},
    {"ResourceApplyAdagradV2", "wwxxx", Apply<AdagradV2>},
    {"ApplyAdagradV2", "wwxxx", Apply<AdagradV2>},
    {"ResourceApplyAdadelta", "wwwxxxx", Apply<Adadelta>},
    {"ApplyAdadelta", "wwwxxxx", Apply<Adadelta>},
    {"ResourceApplyRMSProp", "wwwxxxxx", Apply<RmsProp>},
    {"ApplyRMSProp", "wwwxxxxx", Apply<RmsProp>},
    {"ResourceApplyCenteredRMSProp", "wwwwxxxxx", Apply<CenteredRmsProp>},
    {"ApplyCenteredRMSProp", "wwwwxxxxx", Apply<CenteredRmsProp>},
    {"ResourceApplyFtrl", "wwwfffff", Apply<Ftrl, 3>},
    {"ApplyFtrl", "wwwfffff", Apply<Ftrl, 3>},
    {"ResourceApplyFtrlV2", "wwwffffff", Apply<FtrlV2, 3>},
    {"ApplyFtrlV2", "wwwffffff", Apply<FtrlV2, 3>},
    {"ResourceApplyProximalGradientDescent", "wffff", Apply<Proximal>},
    {"ApplyProximalGradientDescent", "wffff", Apply<Proximal>},
    {"ResourceApplyProximalAdagrad", "wwffff", Apply<ProximalAdagrad>},
    {"ApplyProximalAdagrad", "wwffff", Apply<ProximalAdagrad>},
    {"ResourceApplyAddSign", "wwfffff", Apply<BySign<false>>},
    {"ApplyAddSign", "wwfffff", Apply<BySign<false>>},
    {"ResourceApplyPowerSign", "wwfffff", Apply<BySign<true>>},
    {"ApplyPowerSign", "wwfffff", Apply<BySign<true>>},

    {"ResourceSparseApplyMomentum", "wwxxix", ApplyToRows<Momentum, 3>},
    {"SparseApplyMomentum", "wwxxix", ApplyToRows<Momentum, 3>},
    {"ResourceSparseApplyKerasMomentum", "wwxxix", ApplyToRows<KerasMomentum, 3>},
    {"ResourceSparseApplyAdagrad", "wwxxi", ApplyToRows<Adagrad, 3>},
    {"SparseApplyAdagrad", "wwxxi", ApplyToRows<Adagrad, 3>},
    {"ResourceSparseApplyAdagradV2", "wwxxxi", ApplyToRows<AdagradV2, 4>},
    {"SparseApplyAdagradV2", "wwxxxi", ApplyToRows<AdagradV2, 4>},
    {"ResourceSparseApplyAdadelta", "wwwxxxxi", ApplyToRows<Adadelta, 6>},
    {"SparseApplyAdadelta", "wwwxxxxi", ApplyToRows<Adadelta, 6>},
    {"ResourceSparseApplyRMSProp", "wwwxxxxxi", ApplyToRows<RmsProp, 7>},
    {"SparseApplyRMSProp", "wwwxxxxxi", ApplyToRows<RmsProp, 7>},
    {"ResourceSparseApplyCenteredRMSProp", "wwwwxxxxxi", ApplyToRows<CenteredRmsProp, 8>},
    {"SparseApplyCenteredRMSProp", "wwwwxxxxxi", ApplyToRows<CenteredRmsProp, 8>},
    {"ResourceSparseApplyFtrl", "wwwfiffff", ApplyToRows<Ftrl, 3>},
    {"SparseApplyFtrl", "wwwfiffff", ApplyToRows<Ftrl, 3>},
    {"ResourceSparseApplyFtrlV2", "wwwfifffff", ApplyToRows<FtrlV2, 3>},
    {"SparseApplyFtrlV2", "wwwfifffff", ApplyToRows<FtrlV2, 3>},
    {"ResourceSparseApplyProximalGradientDescent", "wffffi", ApplyToRows<Proximal, 4>},
    {"SparseApplyProximalGradientDescent", "wffffi", ApplyToRows<Proximal, 4>},
    {"ResourceSparseApplyProximalAdagrad", "wwffffi", ApplyToRows<ProximalAdagrad, 5>},
    {"SparseApplyProximalAdagrad", "wwffffi", ApplyToRows<ProximalAdagrad, 5>},
};

}  // namespace

llvm::ArrayRef<Lowering> OptimizerLowerings() { return kLowerings; }

}  // namespace graphcc::tf
