#include "hlo/transforms/expand/sort/keys.h"

#include <cmath>
#include <utility>

#include "hlo/transforms/expand/regions/scalar_regions.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/OperationSupport.h"

namespace graphcc::hlo::sort {
namespace {

using mlir::Value;

// Whether `x` is the same function of the first element as `y` is of the second.
bool AreMirrored(mlir::Block& body, Value x, Value y) {
  llvm::DenseSet<std::pair<Value, Value>> seen;
  llvm::SmallVector<std::pair<Value, Value>> pending = {{x, y}};
  while (!pending.empty()) {
    auto [a, b] = pending.pop_back_val();
    if (!seen.insert({a, b}).second || (a == b && a.getParentBlock() != &body)) continue;
    if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(a)) {
      const unsigned number = argument.getArgNumber();
      if (argument.getOwner() != &body || number % 2 != 0 || b != body.getArgument(number + 1)) {
        return false;
      }
      continue;
    }
    using Equivalence = mlir::OperationEquivalence;
    mlir::Operation* first = a.getDefiningOp();
    mlir::Operation* second = b.getDefiningOp();
    if (second == nullptr || !(IsElementwise(first) || mlir::isa<ConstantOp>(first)) ||
        !Equivalence::isEquivalentTo(first, second, Equivalence::ignoreValueEquivalence, nullptr,
                                     Equivalence::IgnoreLocations)) {
      return false;
    }
    for (auto [p, q] : llvm::zip_equal(first->getOperands(), second->getOperands())) {
      pending.emplace_back(p, q);
    }
  }
  return true;
}

bool IsTotal(CompareOp op) {
  return !IsFloat(ElementTypeOf(op.getLhs())) || op.getCompareType() == ComparisonType::TOTALORDER;
}

// Matches `key(a) < key(b)`, however it is turned.
std::optional<Key> MatchStrictOrder(mlir::Block& body, Value precedes) {
  auto op = precedes.getDefiningOp<CompareOp>();
  if (!op) return std::nullopt;
  const bool is_greater = op.getComparisonDirection() == ComparisonDirection::GT;
  if (!is_greater && op.getComparisonDirection() != ComparisonDirection::LT) return std::nullopt;
  if (AreMirrored(body, op.getLhs(), op.getRhs())) return Key{op.getLhs(), is_greater, IsTotal(op)};
  if (AreMirrored(body, op.getRhs(), op.getLhs()))
    return Key{op.getRhs(), !is_greater, IsTotal(op)};
  return std::nullopt;
}

// Matches `tie && rest`, where `tie` says that `order` finds its operands equal, and gives `rest`.
Value MatchTieBreaker(Value value, CompareOp order) {
  auto both = value.getDefiningOp<AndOp>();
  for (unsigned i = 0; both && i < 2; ++i) {
    auto tie = both->getOperand(i).getDefiningOp<CompareOp>();
    if (tie && tie.getComparisonDirection() == ComparisonDirection::EQ &&
        IsTotal(tie) == IsTotal(order) &&
        std::is_permutation(tie->operand_begin(), tie->operand_end(), order->operand_begin())) {
      return both->getOperand(1 - i);
    }
  }
  return nullptr;
}

Expr SignBit(Expr bits) { return FullLike(bits, std::exp2(BitWidth(bits.element()) - 1)); }

// The bits to invert in a float, given `bits` that have its sign.
Expr MaskForFloat(Expr bits) {
  const Expr count = FullLike(bits, static_cast<double>(BitWidth(bits.element()) - 1));
  return bits.With(bits.builder().ShiftRightArithmetic(bits.value(), count.value())) |
         SignBit(bits);
}

}  // namespace

std::optional<std::vector<Key>> MatchKeys(mlir::Region& comparator) {
  if (!IsScalarized(comparator)) return std::nullopt;
  mlir::Block& body = comparator.front();
  std::vector<Key> keys;
  Value rest = body.getTerminator()->getOperand(0);
  while (auto either = rest.getDefiningOp<OrOp>()) {
    const unsigned i = either.getLhs().getDefiningOp<CompareOp>() ? 0 : 1;
    const std::optional<Key> key = MatchStrictOrder(body, either->getOperand(i));
    if (!key) return std::nullopt;
    keys.push_back(*key);
    rest = MatchTieBreaker(either->getOperand(1 - i),
                           either->getOperand(i).getDefiningOp<CompareOp>());
    if (!rest) return std::nullopt;
  }
  const std::optional<Key> last = MatchStrictOrder(body, rest);
  if (!last) return std::nullopt;
  keys.push_back(*last);
  return keys;
}

std::vector<Expr> ComputeKeys(HloBuilder& b, mlir::Region& comparator, llvm::ArrayRef<Key> keys,
                              mlir::ValueRange inputs) {
  mlir::Region function;
  mlir::IRMapping mapping;
  comparator.cloneInto(&function, mapping);
  function.front().getTerminator()->setOperands(llvm::map_to_vector(
      keys, [&](const Key& key) { return mapping.lookupOrDefault(key.value); }));
  HloBuilder::Values arguments;
  for (const Value input : inputs) arguments.append(2, input);

  std::vector<Expr> values;
  for (auto [key, value] : llvm::zip_equal(keys, ApplyRegion(b, function, arguments))) {
    const Expr x(b, value);
    values.push_back(key.is_total ? x : Where(x == 0, 0, x));
  }
  return values;
}

std::optional<HloBuilder::Values> FindSubstitutes(HloBuilder& b, const Key& key) {
  HloBuilder::Values constants;
  Value rest = key.value;
  while (auto select = rest.getDefiningOp<SelectOp>()) {
    Value constant = select.getOnTrue();
    rest = select.getOnFalse();
    if (!constant.getDefiningOp<ConstantOp>()) std::swap(constant, rest);
    if (!constant.getDefiningOp<ConstantOp>()) return std::nullopt;
    constants.push_back(constant);
  }
  auto element = mlir::dyn_cast<mlir::BlockArgument>(rest);
  if (!element || !mlir::isa<SortOp>(element.getOwner()->getParentOp())) return std::nullopt;
  for (Value& constant : constants) constant = b.clone(*constant.getDefiningOp())->getResult(0);
  if (!key.is_total) constants.push_back(b.ZerosLike(element));
  return constants;
}

bool CanDecode(mlir::Type element) { return BitWidth(element) >= (IsFloat(element) ? 16 : 8); }

Expr Encode(Expr x, bool is_descending) {
  HloBuilder& b = x.builder();
  if (!CanDecode(x.element())) {
    x = Cast(x, IsFloat(x.element()) ? mlir::Type(b.getF32Type()) : b.getI8Type());
  }
  Expr code = Bitcast(x, b.getIntegerType(BitWidth(x.element()), /*isSigned=*/false));
  if (IsFloat(x.element())) code = code ^ MaskForFloat(code);
  if (IsSignedInteger(x.element())) code = code ^ SignBit(code);
  return is_descending ? ~code : code;
}

Expr Decode(Expr code, bool is_descending, mlir::Type element) {
  if (is_descending) code = ~code;
  if (IsFloat(element)) code = code ^ MaskForFloat(~code);
  if (IsSignedInteger(element)) code = code ^ SignBit(code);
  return Bitcast(code, element);
}

}  // namespace graphcc::hlo::sort
