// Arithmetic, bitwise ops, elementary functions, and the gradients that have ops of their own.

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"

namespace graphcc::tf {
namespace {

using hlo::math::Apply;

Expr Ones(Expr x) { return FullLike(x, 1); }
Expr Angle(Expr x) { return hlo::math::Atan2(Imag(x), Real(x)); }
Expr Round(Expr x) { return hlo::IsInteger(x.element()) ? x : hlo::math::Round(x); }

Expr SquaredDifference(Expr x, Expr y) {
  const Expr difference = x - y;
  return difference * Conj(difference);
}

Expr FloorDiv(Expr x, Expr y) {
  const Expr quotient = x / y;
  if (hlo::IsFloat(x.element())) return hlo::math::Floor(quotient);
  if (hlo::IsUnsignedInteger(x.element())) return quotient;
  return Where((quotient * y != x) & ((x < 0) != (y < 0)), quotient - 1, quotient);
}

Expr TruncateDiv(Expr x, Expr y) {
  const Expr quotient = x / y;
  if (hlo::IsInteger(x.element())) return quotient;
  return Where(quotient < 0, hlo::math::Ceil(quotient), hlo::math::Floor(quotient));
}

Expr DivNoNan(Expr x, Expr y) { return Where(y == 0, 0, x / y); }
Expr MulNoNan(Expr x, Expr y) { return Where(y == 0, 0, x * y); }
Expr Xdivy(Expr x, Expr y) { return Where(x == 0, 0, x / y); }
Expr Xlogy(Expr x, Expr y) { return MulNoNan(hlo::math::Log(y), x); }
Expr Xlog1py(Expr x, Expr y) { return MulNoNan(hlo::math::Log1p(y), x); }

Expr Cube(Expr x, Expr /*three*/) { return x * x * x; }

Lowered LowerPow(const Site& site) {
  return lowering::IsCube(site, site.inputs[1]) ? Binary<Cube>(site) : BinaryOp<hlo::PowOp>(site);
}

Expr ShiftCount(Expr count) { return Min(Max(count, 0), hlo::BitWidth(count.element()) - 1); }
Expr LeftShift(Expr x, Expr count) { return x << ShiftCount(count); }

Expr RightShift(Expr x, Expr count) {
  if (hlo::IsUnsignedInteger(x.element())) return x >> ShiftCount(count);
  return Apply<hlo::ShiftRightArithmeticOp>(x, ShiftCount(count));
}

Expr PopulationCount(Expr x) {
  return Cast(Apply<hlo::PopulationCountOp>(x), x.builder().getIntegerType(8, /*isSigned=*/false));
}

// Each gradient takes the function's result `y`, and the gradient `dy` of that.
Expr ReciprocalGrad(Expr y, Expr dy) { return MulNoNan(-hlo::math::Square(Conj(y)), dy); }
Expr SqrtGrad(Expr y, Expr dy) { return Xdivy(0.5 * dy, Conj(y)); }
Expr RsqrtGrad(Expr y, Expr dy) {
  const Expr conjugate = Conj(y);
  return Where(dy == 0, 0, -0.5 * (dy * conjugate) * (conjugate * conjugate));
}

Lowered LowerComplex(const Site& site) {
  const mlir::Type part = ElementTypeOf(site.inputs[0]);
  if (part.isF32() || part.isF64()) return Binary<hlo::MakeComplex>(site);
  return site.Error() << "needs parts of f32 or f64, but has " << part;
}

Lowered LowerAccumulate(const Site& site) {
  Value sum = site.inputs[0];
  for (size_t i = 1; i < site.inputs.size(); ++i) {
    if (failed(site.CheckInputShape(i, ShapeOf(sum)))) return mlir::failure();
    sum = site.b.Add(sum, site.inputs[i]);
  }
  return sum;
}

// The lower bound wins if they cross.
Lowered LowerClip(const Site& site) {
  const Expr x = InputExpr(site, 0);
  const FailureOr<Value> low = lowering::BroadcastInput(site, 1, site.inputs[1], x.shape());
  if (failed(low)) return mlir::failure();
  const FailureOr<Value> high = lowering::BroadcastInput(site, 2, site.inputs[2], x.shape());
  if (failed(high)) return mlir::failure();
  return Max(Min(x, x.With(*high)), x.With(*low)).value();
}

Lowered LowerCross(const Site& site) {
  if (failed(site.CheckRank(0, 1))) return mlir::failure();
  const Dims shape = hlo::Join(ShapeOf(site.inputs[0]).drop_back(), Dims{3});
  if (failed(site.CheckInputShape(0, shape)) || failed(site.CheckInputShape(1, shape))) {
    return mlir::failure();
  }
  const int64_t last = std::ssize(shape) - 1;
  const auto rolled = [&](size_t input, int64_t by) {
    const Expr x = InputExpr(site, input);
    return hlo::Concatenate({Slice(x, last, by, 3), Slice(x, last, 0, by)}, last);
  };
  return (rolled(0, 1) * rolled(1, 2) - rolled(0, 2) * rolled(1, 1)).value();
}

const Lowering* FindUnary(llvm::StringRef op) {
  for (const llvm::ArrayRef<Lowering> family : {ArithmeticLowerings(), ActivationLowerings()}) {
    for (const Lowering& row : family) {
      if (row.op == op && row.inputs.size() == 1 && !op.starts_with("_")) return &row;
    }
  }
  return nullptr;
}

// Grappler joins a chain of element-wise ops into one node.
Lowered LowerComposition(const Site& site) {
  Site step = site;
  for (const std::string& op : site.StringList("op_names")) {
    const Lowering* row = FindUnary(op);
    if (row == nullptr) return site.Error() << "cannot apply '" << op << "'";
    if (failed(row->PrepareInputs(step))) return mlir::failure();
    const Lowered result = row->lower(step);
    if (failed(result)) return mlir::failure();
    step.inputs = *result;
  }
  return step.inputs;
}

constexpr Lowering kLowerings[] = {
    {"AccumulateNV2", "n+", LowerAccumulate},
    {"Add", "nn", BinaryOp<hlo::AddOp>},
    {"AddV2", "nn", BinaryOp<hlo::AddOp>},
    {"Atan2", "ff", BinaryOp<hlo::Atan2Op>},
    {"ClipByValue", "rrr", LowerClip},
    {"Cross", "rr", LowerCross},
    {"Div", "nn", BinaryOp<hlo::DivOp>},
    {"DivNoNan", "xx", Binary<DivNoNan>},
    {"FloorDiv", "rr", Binary<FloorDiv>},
    {"FloorMod", "rr", Binary<lowering::FloorMod>},
    {"Maximum", "rr", BinaryOp<hlo::MaxOp>},
    {"Minimum", "rr", BinaryOp<hlo::MinOp>},
    {"Mod", "rr", BinaryOp<hlo::RemOp>},
    {"Mul", "nn", BinaryOp<hlo::MulOp>},
    {"MulNoNan", "xx", Binary<MulNoNan>},
    {"NextAfter", "ff", BinaryOp<chlo::NextAfterOp>},
    {"Pow", "nn", LowerPow},
    {"RealDiv", "nn", BinaryOp<hlo::DivOp>},
    {"SquaredDifference", "nn", Binary<SquaredDifference>},
    {"Sub", "nn", BinaryOp<hlo::SubtractOp>},
    {"TruncateDiv", "rr", Binary<TruncateDiv>},
    {"TruncateMod", "rr", BinaryOp<hlo::RemOp>},
    {"Xdivy", "xx", Binary<Xdivy>},
    {"Xlog1py", "xx", Binary<Xlog1py>},
    {"Xlogy", "xx", Binary<Xlogy>},

    {"Abs", "r", Unary<lowering::Magnitude>},
    {"Acos", "x", UnaryOp<chlo::AcosOp>},
    {"Acosh", "x", UnaryOp<chlo::AcoshOp>},
    {"Asin", "x", UnaryOp<chlo::AsinOp>},
    {"Asinh", "x", UnaryOp<chlo::AsinhOp>},
    {"Atan", "x", UnaryOp<chlo::AtanOp>},
    {"Atanh", "x", UnaryOp<chlo::AtanhOp>},
    {"Ceil", "f", UnaryOp<hlo::CeilOp>},
    {"Cos", "x", UnaryOp<hlo::CosineOp>},
    {"Cosh", "x", UnaryOp<chlo::CoshOp>},
    {"Exp", "x", UnaryOp<hlo::ExpOp>},
    {"Expm1", "x", UnaryOp<hlo::Expm1Op>},
    {"Floor", "f", UnaryOp<hlo::FloorOp>},
    {"Inv", "n", Unary<lowering::Reciprocal>},
    {"Log", "x", UnaryOp<hlo::LogOp>},
    {"Log1p", "x", UnaryOp<hlo::Log1pOp>},
    {"Neg", "n", UnaryOp<hlo::NegOp>},
    {"OnesLike", "a", Unary<Ones>},
    {"Reciprocal", "n", Unary<lowering::Reciprocal>},
    {"Rint", "f", Unary<Round>},
    {"Round", "r", Unary<Round>},
    {"Rsqrt", "x", UnaryOp<hlo::RsqrtOp>},
    {"Sign", "n", Unary<lowering::Signum>},
    {"Sin", "x", UnaryOp<hlo::SineOp>},
    {"Sinh", "x", UnaryOp<chlo::SinhOp>},
    {"Sqrt", "x", UnaryOp<hlo::SqrtOp>},
    {"Square", "n", Unary<hlo::math::Square>},
    {"Tan", "x", UnaryOp<hlo::TanOp>},
    {"_UnaryOpsComposition", "f", LowerComposition},

    {"InvGrad", "xx", Binary<ReciprocalGrad>},
    {"ReciprocalGrad", "xx", Binary<ReciprocalGrad>},
    {"RsqrtGrad", "xx", Binary<RsqrtGrad>},
    {"SqrtGrad", "xx", Binary<SqrtGrad>},

    {"Angle", "c", Unary<Angle>},
    {"Complex", "ff", LowerComplex},
    {"ComplexAbs", "c", UnaryOp<hlo::AbsOp>},
    {"Conj", "c", Unary<hlo::Conj>},
    {"Imag", "c", Unary<hlo::Imag>},
    {"Real", "c", Unary<hlo::Real>},

    {"BitwiseAnd", "ii", BinaryOp<hlo::AndOp>},
    {"BitwiseOr", "ii", BinaryOp<hlo::OrOp>},
    {"BitwiseXor", "ii", BinaryOp<hlo::XorOp>},
    {"Invert", "i", UnaryOp<hlo::NotOp>},
    {"LeftShift", "ii", Binary<LeftShift>},
    {"PopulationCount", "i", Unary<PopulationCount>},
    {"RightShift", "ii", Binary<RightShift>},
};

}  // namespace

llvm::ArrayRef<Lowering> ArithmeticLowerings() { return kLowerings; }

}  // namespace graphcc::tf
