// Identities of single element-wise ops. Complex constants match none of them: even (1, 0) turns an
// infinite part of its factor into NaN.

#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/math/complex_math.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

namespace graphcc::hlo::simplify {
namespace {

bool EqualsInteger(Value x, int value) {
  const std::optional<llvm::APSInt> integer = AsInteger(x);
  return integer && *integer == value;
}

// Compares bits, so the sign of a zero matters.
bool EqualsFloat(Value x, double value) {
  const std::optional<llvm::APFloat> real = AsFloat(x);
  return real && llvm::APFloat(real->convertToDouble()).bitwiseIsEqual(llvm::APFloat(value));
}

bool IsIntegerZero(Value x) { return EqualsInteger(x, 0); }
bool IsPositiveZero(Value x) { return EqualsInteger(x, 0) || EqualsFloat(x, 0.0); }
bool IsNegativeZero(Value x) { return EqualsInteger(x, 0) || EqualsFloat(x, -0.0); }
bool IsOne(Value x) { return EqualsInteger(x, 1) || EqualsFloat(x, 1); }
bool IsTwo(Value x) { return EqualsInteger(x, 2) || EqualsFloat(x, 2); }

bool IsAllOnes(Value x) {
  const std::optional<llvm::APSInt> integer = AsInteger(x);
  return integer && integer->isAllOnes();
}

bool IsLowest(Value x) {
  if (const auto real = AsFloat(x)) return real->isNegInfinity();
  const std::optional<llvm::APSInt> integer = AsInteger(x);
  return integer && (integer->isSigned() ? integer->isMinSignedValue() : integer->isZero());
}

bool IsHighest(Value x) {
  if (const auto real = AsFloat(x)) return real->isPosInfinity();
  const std::optional<llvm::APSInt> integer = AsInteger(x);
  return integer && (integer->isSigned() ? integer->isMaxSignedValue() : integer->isAllOnes());
}

// x op c = x
template <typename Op, bool (*kIsIdentity)(Value)>
Value RightIdentity(HloBuilder& /*b*/, Op op) {
  return kIsIdentity(op.getRhs()) ? op.getLhs() : Value();
}

// x op c = c
template <typename Op, bool (*kAbsorbs)(Value)>
Value RightAbsorbs(HloBuilder& /*b*/, Op op) {
  return kAbsorbs(op.getRhs()) ? op.getRhs() : Value();
}

// x op x = x
template <typename Op>
Value Idempotent(HloBuilder& /*b*/, Op op) {
  return op.getLhs() == op.getRhs() ? op.getLhs() : Value();
}

// op(op(x)) = x
template <typename Op>
Value Involution(HloBuilder& /*b*/, Op op) {
  auto inner = Producer<Op>(op.getOperand());
  return inner ? inner.getOperand() : Value();
}

template <typename Op>
Value ConvertToSameType(HloBuilder& /*b*/, Op op) {
  return op.getOperand().getType() == op.getType() ? op.getOperand() : Value();
}

// x / c = x * (1 / c), only where 1 / c is exact.
Value DivideByPowerOfTwo(HloBuilder& b, DivOp op) {
  const std::optional<llvm::APFloat> divisor = AsFloat(op.getRhs());
  if (!divisor) return {};
  llvm::APFloat inverse = *divisor;
  if (!divisor->getExactInverse(&inverse)) return {};
  return b.Mul(op.getLhs(), b.Like(op.getLhs(), inverse.convertToDouble()));
}

Value SecondPowerIsProduct(HloBuilder& b, PowOp op) {
  return IsTwo(op.getRhs()) ? b.Square(op.getLhs()) : Value();
}

// The complex square has a formula of its own, which overflows less often.
Value SquareIsProduct(HloBuilder& b, chlo::SquareOp op) {
  const Value x = op.getOperand();
  if (!IsComplex(ElementTypeOf(x))) return b.Square(x);
  const auto [re, im] = math::Square({Real({b, x}), Imag({b, x})});
  return b.Complex(re.value(), im.value());
}

Value SelectOnConstant(HloBuilder& /*b*/, SelectOp op) {
  const std::optional<llvm::APSInt> pred = AsInteger(op.getPred());
  if (!pred) return {};
  return pred->isZero() ? op.getOnFalse() : op.getOnTrue();
}

Value SelectBetweenEquals(HloBuilder& /*b*/, SelectOp op) {
  return op.getOnTrue() == op.getOnFalse() ? op.getOnTrue() : Value();
}

Value SelectOnNegation(HloBuilder& b, SelectOp op) {
  auto negation = Producer<NotOp>(op.getPred());
  return negation ? b.Select(negation.getOperand(), op.getOnFalse(), op.getOnTrue()) : Value();
}

}  // namespace

void AddArithmeticRules(Rules& rules) {
  rules.Add(RightIdentity<AddOp, IsNegativeZero>);  // -0.0 + 0.0 is 0.0.
  rules.Add(RightIdentity<SubtractOp, IsPositiveZero>);
  rules.Add(RightIdentity<MulOp, IsOne>);
  rules.Add(RightIdentity<DivOp, IsOne>);
  rules.Add(RightIdentity<PowOp, IsOne>);
  rules.Add(RightIdentity<MaxOp, IsLowest>);
  rules.Add(RightIdentity<MinOp, IsHighest>);
  rules.Add(RightIdentity<AndOp, IsAllOnes>);
  rules.Add(RightIdentity<OrOp, IsIntegerZero>);
  rules.Add(RightIdentity<XorOp, IsIntegerZero>);
  rules.Add(RightIdentity<ShiftLeftOp, IsIntegerZero>);
  rules.Add(RightIdentity<ShiftRightArithmeticOp, IsIntegerZero>);
  rules.Add(RightIdentity<ShiftRightLogicalOp, IsIntegerZero>);

  rules.Add(RightAbsorbs<MulOp, IsIntegerZero>);  // A float times zero may be NaN or -0.0.
  rules.Add(RightAbsorbs<AndOp, IsIntegerZero>);
  rules.Add(RightAbsorbs<OrOp, IsAllOnes>);

  rules.Add(Idempotent<MaxOp>);
  rules.Add(Idempotent<MinOp>);
  rules.Add(Idempotent<AndOp>);
  rules.Add(Idempotent<OrOp>);
  rules.Add(Involution<NegOp>);
  rules.Add(Involution<NotOp>);
  rules.Add(ConvertToSameType<ConvertOp>);
  rules.Add(ConvertToSameType<BitcastConvertOp>);

  rules.Add(DivideByPowerOfTwo);
  rules.Add(SecondPowerIsProduct);
  rules.Add(SquareIsProduct);
  rules.Add(SelectOnConstant);
  rules.Add(SelectBetweenEquals);
  rules.Add(SelectOnNegation);
}

}  // namespace graphcc::hlo::simplify
