#include "backends/common/elementwise/ordering.h"

#include <optional>
#include <utility>

#include "hlo/ir/types.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace graphcc::codegen {
namespace {

namespace arith = mlir::arith;

Lanes CompareSigned(Lanes x, Lanes y, hlo::ComparisonDirection direction) {
  switch (direction) {
    case hlo::ComparisonDirection::EQ:
      return x == y;
    case hlo::ComparisonDirection::NE:
      return x != y;
    case hlo::ComparisonDirection::GE:
      return x >= y;
    case hlo::ComparisonDirection::GT:
      return x > y;
    case hlo::ComparisonDirection::LE:
      return x <= y;
    case hlo::ComparisonDirection::LT:
      return x < y;
  }
  llvm_unreachable("unknown comparison direction");
}

// Signed integers that sort as the given values do. LLVM sees through the first.
Lanes UnsignedKey(Lanes x) { return x ^ llvm::minIntN(x.width()); }
Lanes TotalOrderKey(Lanes x) { return Bits(x) ^ (ShiftRightSigned(Bits(x), x.width() - 1) >> 1); }

// The number in every lane of x, if it is a constant other than NaN.
std::optional<llvm::APFloat> KnownNumber(Lanes x) {
  mlir::Value value = x.value();
  while (mlir::isa_and_present<mlir::vector::BroadcastOp, mlir::vector::SplatOp>(
      value.getDefiningOp())) {
    value = value.getDefiningOp()->getOperand(0);
  }
  llvm::APFloat number(0.0);
  if (!mlir::matchPattern(value, mlir::m_ConstantFloat(&number)) || number.isNaN()) {
    return std::nullopt;
  }
  return number;
}

// Of equal numbers only two zeros can differ, and `tie` has the bits that win then.
Lanes SelectExtremum(Lanes x, Lanes y, Lanes x_wins, Lanes tie) {
  return Select(x == y, FromBits(tie), Select(x_wins | IsNan(x), x, y));
}

// The general case costs five instructions on x86. A constant bound, as in ReLU, needs one, or two
// if it is the zero that must win against the other zero.
Lanes FloatMaximum(Lanes x, Lanes y) {
  if (KnownNumber(x)) std::swap(x, y);
  std::optional<llvm::APFloat> bound = KnownNumber(y);
  if (!bound && !x.features().extrema) return SelectExtremum(x, y, x > y, Bits(x) & Bits(y));
  if (!bound) return x.Create<arith::MaximumFOp>(x.value(), y.value());
  return bound->isPosZero() ? Select(x <= y, y, x) : AtLeast(x, y);
}

Lanes FloatMinimum(Lanes x, Lanes y) {
  if (KnownNumber(x)) std::swap(x, y);
  std::optional<llvm::APFloat> bound = KnownNumber(y);
  if (!bound && !x.features().extrema) return SelectExtremum(x, y, x < y, Bits(x) | Bits(y));
  if (!bound) return x.Create<arith::MinimumFOp>(x.value(), y.value());
  return bound->isNegZero() ? Select(x >= y, y, x) : AtMost(x, y);
}

}  // namespace

Lanes Compare(Lanes x, Lanes y, mlir::Type element, hlo::ComparisonDirection direction) {
  if (x.is_float() || hlo::IsSignedInteger(element)) return CompareSigned(x, y, direction);
  return CompareSigned(UnsignedKey(x), UnsignedKey(y), direction);
}

Lanes CompareInTotalOrder(Lanes x, Lanes y, hlo::ComparisonDirection direction) {
  return CompareSigned(TotalOrderKey(x), TotalOrderKey(y), direction);
}

Lanes Maximum(Lanes x, Lanes y, mlir::Type element) {
  if (x.is_float()) return FloatMaximum(x, y);
  return hlo::IsSignedInteger(element) ? x.Create<arith::MaxSIOp>(x.value(), y.value())
                                       : x.Create<arith::MaxUIOp>(x.value(), y.value());
}

Lanes Minimum(Lanes x, Lanes y, mlir::Type element) {
  if (x.is_float()) return FloatMinimum(x, y);
  return hlo::IsSignedInteger(element) ? x.Create<arith::MinSIOp>(x.value(), y.value())
                                       : x.Create<arith::MinUIOp>(x.value(), y.value());
}

}  // namespace graphcc::codegen
