// Arithmetic, comparisons, logic and elementary functions.

#include <algorithm>
#include <limits>
#include <tuple>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/ir/ops.h"

namespace graphcc::onnx {
namespace {

using hlo::ComparisonDirection;

// Before opset 7, the second input may name the axis at which it is aligned.
FailureOr<Values> AlignedInputs(const Site& site) {
  Values inputs = site.inputs;
  if (site.Flag("broadcast") && site.Has("axis")) {
    const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(inputs[0]));
    if (failed(axis)) return mlir::failure();
    Dims shape(ShapeOf(inputs[1]));
    shape.resize(std::max(RankOf(inputs[0]) - *axis, RankOf(inputs[1])), 1);
    inputs[1] = site.b.Reshape(inputs[1], shape);
  }
  return BroadcastInputs(site, inputs);
}

template <Expr (*formula)(const Site&, Expr, Expr)>
Lowered Binary(const Site& site) {
  const FailureOr<Values> inputs = AlignedInputs(site);
  if (failed(inputs)) return mlir::failure();
  return formula(site, {site.b, (*inputs)[0]}, {site.b, (*inputs)[1]}).value();
}

// Of one input or more.
template <typename Op>
Lowered Fold(const Site& site) {
  const FailureOr<Values> inputs = AlignedInputs(site);
  if (failed(inputs)) return mlir::failure();
  Value result = inputs->front();
  for (const Value x : llvm::drop_begin(*inputs)) result = site.b.Binary<Op>(result, x);
  return result;
}

template <ComparisonDirection direction>
Expr Compare(const Site& site, Expr x, Expr y) {
  return x.With(site.b.Compare(x.value(), y.value(), direction));
}

Lowered LowerMean(const Site& site) {
  const FailureOr<Values> inputs = BroadcastInputs(site, site.inputs);
  if (failed(inputs)) return mlir::failure();
  Expr sum = Widened({site.b, inputs->front()});
  for (const Value x : llvm::drop_begin(*inputs)) sum = sum + Widened(sum.With(x));
  return LikeInput(site, sum / static_cast<double>(inputs->size()));
}

// The type in which a power of these two loses nothing that the base's type could show.
mlir::Type PowerType(mlir::Builder& b, Expr base, Expr exponent) {
  if (base.element() == exponent.element()) return base.element();
  if (hlo::IsInteger(base.element()) && hlo::IsInteger(exponent.element())) return b.getI64Type();
  const bool needs_f64 =
      hlo::IsInteger(base.element()) || base.element().isF64() || exponent.element().isF64();
  return needs_f64 ? mlir::Type(b.getF64Type()) : b.getF32Type();
}

Expr Power(const Site& site, Expr base, Expr exponent) {
  if (lowering::IsCube(site, site.inputs[1])) {
    const Expr x = Widened(base);
    return Cast(x * x * x, base.element());
  }
  const mlir::Type type = PowerType(site.b, base, exponent);
  const Value power = site.b.Pow(Cast(base, type).value(), Cast(exponent, type).value());
  return Cast(base.With(power), base.element());
}

// With `fmod` the result has the sign of `x`, and otherwise that of `y`.
Expr Modulo(const Site& site, Expr x, Expr y) {
  if (site.Flag("fmod")) return x % y;
  const Expr remainder = lowering::FloorMod(x, y);
  if (!hlo::IsFloat(x.element())) return remainder;
  return Where(remainder == 0, Where(y < 0, FullLike(y, -0.0), 0), remainder);
}

Lowered LowerBitShift(const Site& site) {
  const FailureOr<size_t> is_right = site.Choice("direction", {"LEFT", "RIGHT"});
  if (failed(is_right)) return mlir::failure();
  if (*is_right == 0) return Fold<hlo::ShiftLeftOp>(site);
  return hlo::IsSignedInteger(ElementTypeOf(site.inputs[0]))
             ? Fold<hlo::ShiftRightArithmeticOp>(site)
             : Fold<hlo::ShiftRightLogicalOp>(site);
}

Lowered LowerErf(const Site& site) {
  return LikeInput(site, Apply<chlo::ErfOp>(AsFloat(InputExpr(site, 0))));
}

Lowered LowerIsNan(const Site& site) { return site.b.IsNan(site.inputs[0]); }

Lowered LowerIsInf(const Site& site) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Expr x = WideInput(site, 0);
  Expr found = Full(site.b, x.shape(), site.b.getI1Type(), 0);
  if (site.Flag("detect_positive")) found = found | (x == kInfinity);
  if (site.Flag("detect_negative")) found = found | (x == -kInfinity);
  return found.value();
}

// The bounds were attributes before opset 11. The upper one wins if they cross.
Lowered LowerClip(const Site& site) {
  Expr x = InputExpr(site, 0);
  for (const auto [input, name, limit] : {std::tuple(1, "min", &hlo::Max), {2, "max", &hlo::Min}}) {
    if (site.Has(name)) x = limit(x, site.Float(name));
    if (!site.Input(input)) continue;
    const FailureOr<Value> bound = site.ScalarInput(input);
    if (failed(bound)) return mlir::failure();
    x = limit(x, x.With(*bound));
  }
  return x.value();
}

constexpr Lowering kRows[] = {
    {"Abs", Unary<lowering::Magnitude>},
    {"Acos", UnaryOp<chlo::AcosOp>},
    {"Acosh", UnaryOp<chlo::AcoshOp>},
    {"Add", Fold<hlo::AddOp>},
    {"And", Fold<hlo::AndOp>},
    {"Asin", UnaryOp<chlo::AsinOp>},
    {"Asinh", UnaryOp<chlo::AsinhOp>},
    {"Atan", UnaryOp<chlo::AtanOp>},
    {"Atanh", UnaryOp<chlo::AtanhOp>},
    {"BitShift", LowerBitShift},
    {"BitwiseAnd", Fold<hlo::AndOp>},
    {"BitwiseNot", UnaryOp<hlo::NotOp>},
    {"BitwiseOr", Fold<hlo::OrOp>},
    {"BitwiseXor", Fold<hlo::XorOp>},
    {"Ceil", UnaryOp<hlo::CeilOp>},
    {"Clip", LowerClip},
    {"Cos", UnaryOp<hlo::CosineOp>},
    {"Cosh", UnaryOp<chlo::CoshOp>},
    {"Div", Fold<hlo::DivOp>},
    {"Equal", Binary<Compare<ComparisonDirection::EQ>>},
    {"Erf", LowerErf},
    {"Exp", UnaryOp<hlo::ExpOp>},
    {"Expm1", UnaryOp<hlo::Expm1Op>},
    {"Floor", UnaryOp<hlo::FloorOp>},
    {"Greater", Binary<Compare<ComparisonDirection::GT>>},
    {"GreaterOrEqual", Binary<Compare<ComparisonDirection::GE>>},
    {"IsInf", LowerIsInf},
    {"IsNaN", LowerIsNan},
    {"Less", Binary<Compare<ComparisonDirection::LT>>},
    {"LessOrEqual", Binary<Compare<ComparisonDirection::LE>>},
    {"Log", UnaryOp<hlo::LogOp>},
    {"Log1p", UnaryOp<hlo::Log1pOp>},
    {"Max", Fold<hlo::MaxOp>},
    {"Mean", LowerMean},
    {"Min", Fold<hlo::MinOp>},
    {"Mod", Binary<Modulo>},
    {"Mul", Fold<hlo::MulOp>},
    {"Neg", UnaryOp<hlo::NegOp>},
    {"Not", UnaryOp<hlo::NotOp>},
    {"Or", Fold<hlo::OrOp>},
    {"Pow", Binary<Power>},
    {"Reciprocal", Unary<lowering::Reciprocal>},
    {"Round", UnaryOp<hlo::RoundNearestEvenOp>},
    {"Sigmoid", UnaryOp<hlo::LogisticOp>},
    {"Sign", Unary<lowering::Signum>},
    {"Sin", UnaryOp<hlo::SineOp>},
    {"Sinh", UnaryOp<chlo::SinhOp>},
    {"Sqrt", UnaryOp<hlo::SqrtOp>},
    {"Sub", Fold<hlo::SubtractOp>},
    {"Sum", Fold<hlo::AddOp>},
    {"Tan", UnaryOp<hlo::TanOp>},
    {"Tanh", UnaryOp<hlo::TanhOp>},
    {"Where", Shared<lowering::LowerBroadcastSelect>},
    {"Xor", Fold<hlo::XorOp>},
};

}  // namespace

llvm::ArrayRef<Lowering> ElementwiseLowerings() { return kRows; }

}  // namespace graphcc::onnx
