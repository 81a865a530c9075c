// Each row has one formula for each operand, or none for an operand that has no derivative.

#include <numbers>

#include "hlo/literal/constants.h"
#include "hlo/transforms/expand/math/primitives.h"
#include "hlo/transforms/gradient/rules.h"
#include "mlir/IR/Matchers.h"

namespace graphcc::hlo::gradient {
namespace {

using math::Apply;

// An op's operands, its result, and the result's cotangent.
struct Terms {
  Expr x, y, z;
  Expr result;
  Expr g;
};
using T = const Terms&;
using Formula = Expr (*)(T);

// Models guard an op's domain with a select: where(x > 0, log(x), 0). Where the op was not chosen
// its derivative may be infinite or NaN, and must not spoil the zero that it is multiplied by.
template <Formula... kFormulas>
mlir::LogicalResult Chain(const Site& site, mlir::Operation* op) {
  const auto operand = [&](unsigned i) {
    return i < op->getNumOperands() ? site.Wrap(op->getOperand(i)) : Expr();
  };
  const Terms t = {operand(0), operand(1), operand(2), site.Wrap(op->getResult(0)),
                   site.Incoming()};
  const bool chooses = mlir::isa<ClampOp, MaxOp, MinOp, SelectOp>(op);
  const bool needs_guard =
      site.is_masked && !chooses && !mlir::isa<AddOp, ConvertOp, NegOp, SubtractOp>(op);
  const Formula formulas[] = {kFormulas...};
  for (auto [x, formula] : llvm::zip_equal(op->getOperands(), formulas)) {
    if (!site.Wants(x)) continue;
    if (formula == nullptr) return site.Refuse("it has no derivative in its first operand");
    const Expr term = formula(t);
    site.Give(
        x, [&] { return needs_guard ? Where(t.g == 0, 0, term) : term; },
        site.is_masked || chooses);
  }
  return mlir::success();
}

template <typename Op, Formula... kFormulas>
constexpr Rule kChain = kRule<Op, Chain<kFormulas...>>;

Expr Same(T t) { return t.g; }
Expr Negated(T t) { return -t.g; }
Expr Zero(T t) { return FullLike(t.g, 0); }
Expr OfTan(T t) { return t.g * (1 + t.result * t.result); }
Expr OfAsin(T t) { return t.g * Apply<RsqrtOp>((1 - t.x) * (1 + t.x)); }
Expr OfErf(T t) { return t.g * (2 * std::numbers::inv_sqrtpi * Apply<ExpOp>(-(t.x * t.x))); }

// Zero at zero, which with even ties makes max(x, 0) + log1p(e^-|x|) right there.
Expr OfAbs(T t) {
  if (!t.x.is_complex()) return t.g * Apply<SignOp>(t.x);
  return Conj(t.x) * Where(t.result == 0, 0, t.g / t.result);
}

Expr OfComplexSign(T t) {
  const Expr turn = Where(t.x == 0, 0, Imag(t.g * t.result) / Abs(t.x));
  return Conj(t.result) * MakeComplex(0, turn);
}

// Equal operands of a maximum or minimum get half each.
Expr Share(T t, Expr own, Expr other) {
  return Where(own == t.result, Where(other == t.result, t.g * 0.5, t.g), 0);
}

// A ReLU has slope 0 at 0 in every framework. Exporters leave only its shape: the maximum of zero
// and a value that nothing else reads.
Expr OfMaximum(T t) {
  const bool is_relu =
      t.x.value().hasOneUse() && matchPattern(SplatValue(t.y.value()), mlir::m_AnyZeroFloat());
  return is_relu ? Where(t.result > 0, t.g, 0) : Share(t, t.x, t.y);
}

Expr OfBase(T t) { return Where(t.y == 0, 0, t.g * (t.y * Apply<PowOp>(t.x, t.y - 1))); }
Expr OfExponent(T t) { return t.g * (Apply<LogOp>(Where(t.x == 0, 1, t.x)) * t.result); }

constexpr Rule kRules[] = {
    kChain<AddOp, Same, Same>,
    kChain<SubtractOp, Same, Negated>,
    kChain<NegOp, Negated>,
    kChain<MulOp, [](T t) { return t.g * t.y; }, [](T t) { return t.g * t.x; }>,
    kChain<DivOp, [](T t) { return t.g / t.y; }, [](T t) { return -(t.g / t.y) * t.result; }>,
    kChain<RemOp, Same, [](T t) { return t.g * Apply<RoundOp>((t.result - t.x) / t.y); }>,
    kChain<PowOp, OfBase, OfExponent>,
    kChain<ConvertOp, Same>,
    kChain<ReducePrecisionOp, Same>,
    kChain<chlo::NextAfterOp, Same, Zero>,

    kChain<AbsOp, OfAbs>,
    kChain<MaxOp, OfMaximum, [](T t) { return Share(t, t.y, t.x); }>,
    kChain<MinOp, [](T t) { return Share(t, t.x, t.y); }, [](T t) { return Share(t, t.y, t.x); }>,
    kChain<SelectOp, nullptr, [](T t) { return Where(t.x, t.g, 0); },
           [](T t) { return Where(t.x, 0, t.g); }>,
    kChain<ClampOp, [](T t) { return Where((t.y < t.x) & (t.x < t.z), t.g, 0); },
           [](T t) { return Where((t.x < t.y) & (t.y < t.z), t.g, 0); },
           [](T t) { return Where(t.z < Max(t.x, t.y), t.g, 0); }>,

    kChain<ComplexOp, [](T t) { return Real(t.g); }, [](T t) { return -Imag(t.g); }>,
    kChain<RealOp, Same>,
    kChain<ImagOp, [](T t) { return MakeComplex(0, -t.g); }>,
    kChain<SignOp, OfComplexSign>,
    kChain<chlo::ConjOp, [](T t) { return Conj(t.g); }>,

    kChain<SqrtOp, [](T t) { return t.g * (0.5 / t.result); }>,
    kChain<RsqrtOp, [](T t) { return t.g * (-0.5 * (t.result / t.x)); }>,
    kChain<CbrtOp, [](T t) { return t.g / (3 * (t.result * t.result)); }>,
    kChain<ExpOp, [](T t) { return t.g * t.result; }>,
    kChain<Expm1Op, [](T t) { return t.g * Apply<ExpOp>(t.x); }>,
    kChain<LogOp, [](T t) { return t.g / t.x; }>,
    kChain<Log1pOp, [](T t) { return t.g / (t.x + 1); }>,
    kChain<LogisticOp, [](T t) { return t.g * (t.result * (1 - t.result)); }>,

    kChain<SineOp, [](T t) { return t.g * Apply<CosineOp>(t.x); }>,
    kChain<CosineOp, [](T t) { return -(t.g * Apply<SineOp>(t.x)); }>,
    kChain<TanOp, OfTan>,
    kChain<chlo::TanOp, OfTan>,
    kChain<chlo::AsinOp, OfAsin>,
    kChain<chlo::AcosOp, [](T t) { return -OfAsin(t); }>,
    kChain<chlo::AtanOp, [](T t) { return t.g / (1 + t.x * t.x); }>,
    kChain<Atan2Op, [](T t) { return t.g * (t.y / (t.x * t.x + t.y * t.y)); },
           [](T t) { return -t.g * (t.x / (t.x * t.x + t.y * t.y)); }>,

    kChain<chlo::SinhOp, [](T t) { return t.g * Apply<chlo::CoshOp>(t.x); }>,
    kChain<chlo::CoshOp, [](T t) { return t.g * Apply<chlo::SinhOp>(t.x); }>,
    kChain<TanhOp, [](T t) { return t.g * ((1 - t.result) * (1 + t.result)); }>,
    kChain<chlo::AsinhOp, [](T t) { return t.g * Apply<RsqrtOp>(t.x * t.x + 1); }>,
    kChain<chlo::AcoshOp, [](T t) { return t.g / (Sqrt(t.x - 1) * Sqrt(t.x + 1)); }>,
    kChain<chlo::AtanhOp, [](T t) { return t.g / ((1 - t.x) * (1 + t.x)); }>,

    kChain<chlo::ErfOp, OfErf>,
    kChain<chlo::ErfcOp, [](T t) { return -OfErf(t); }>,
    kChain<chlo::ErfInvOp,
           [](T t) {
             return t.g * (0.5 / std::numbers::inv_sqrtpi * Apply<ExpOp>(t.result * t.result));
           }>,
    kChain<chlo::LgammaOp, [](T t) { return t.g * Apply<chlo::DigammaOp>(t.x); }>,
    kChain<chlo::DigammaOp,
           [](T t) { return t.g * Apply<chlo::PolygammaOp>(FullLike(t.x, 1), t.x); }>,
    kChain<chlo::PolygammaOp, nullptr,
           [](T t) { return t.g * Apply<chlo::PolygammaOp>(t.x + 1, t.y); }>,
    kChain<chlo::ZetaOp, nullptr,
           [](T t) { return -t.g * (t.x * Apply<chlo::ZetaOp>(t.x + 1, t.y)); }>,
};

}  // namespace

llvm::ArrayRef<Rule> ElementwiseRules() { return kRules; }

}  // namespace graphcc::hlo::gradient
