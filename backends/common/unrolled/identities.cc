#include "backends/common/unrolled/identities.h"

#include <algorithm>

#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

using hlo::Range;

Range WholeRange(mlir::Type element) {
  const int64_t width = hlo::BitWidth(element);
  return {llvm::minIntN(width), llvm::maxIntN(width)};
}

Range RangeOf(const Node& node) { return node.range.value_or(WholeRange(node.element)); }

std::optional<bool> IsLess(Range x, Range y) {
  if (x.high < y.low) return true;
  return x.low >= y.high ? std::optional(false) : std::nullopt;
}

std::optional<bool> Negated(std::optional<bool> truth) {
  return truth ? std::optional(!*truth) : truth;
}

std::optional<bool> Decide(hlo::ComparisonDirection direction, Range x, Range y) {
  using enum hlo::ComparisonDirection;
  if (direction == LT) return IsLess(x, y);
  if (direction == GT) return IsLess(y, x);
  if (direction == LE) return Negated(IsLess(y, x));
  if (direction == GE) return Negated(IsLess(x, y));
  return x.high < y.low || y.high < x.low ? std::optional(direction == NE) : std::nullopt;
}

NodeId SimplifySigned(ScalarGraph& graph, const Node& node) {
  mlir::Operation* op = node.function->op;
  const NodeId x = node.operands[0];
  const NodeId y = node.operands[1];
  const Range left = RangeOf(graph[x]);
  const Range right = RangeOf(graph[y]);
  if (auto compare = mlir::dyn_cast<hlo::CompareOp>(op)) {
    const std::optional<bool> truth = Decide(compare.getComparisonDirection(), left, right);
    return truth ? graph.Integer(node.element, *truth ? 1 : 0) : kNone;
  }
  if (mlir::isa<hlo::MaxOp, hlo::MinOp>(op)) {
    if (left.high <= right.low) return mlir::isa<hlo::MinOp>(op) ? x : y;
    if (right.high <= left.low) return mlir::isa<hlo::MinOp>(op) ? y : x;
  }
  return kNone;
}

NodeId SimplifyLogic(const ScalarGraph& graph, const Node& node) {
  const bool decisive = mlir::isa<hlo::OrOp>(node.function->op);
  for (const int side : {0, 1}) {
    const NodeId known = node.operands[side];
    if (!graph.IsConstant(known)) continue;
    return (graph[known].bits != 0) == decisive ? known : node.operands[1 - side];
  }
  return kNone;
}

// Small enough that neither a sum nor a product overflows.
bool IsModest(Range range) { return llvm::isInt<32>(range.low) && llvm::isInt<32>(range.high); }

std::optional<Range> RangeOfArithmetic(mlir::Operation* op, Range x, Range y) {
  if (mlir::isa<hlo::MinOp>(op)) return Range{std::min(x.low, y.low), std::min(x.high, y.high)};
  if (mlir::isa<hlo::MaxOp>(op)) return Range{std::max(x.low, y.low), std::max(x.high, y.high)};
  if (!IsModest(x) || !IsModest(y)) return std::nullopt;
  if (mlir::isa<hlo::AddOp>(op)) return Range{x.low + y.low, x.high + y.high};
  if (mlir::isa<hlo::SubtractOp>(op)) return Range{x.low - y.high, x.high - y.low};
  if (mlir::isa<hlo::MulOp>(op) && x.low >= 0 && y.low >= 0) {
    return Range{x.low * y.low, x.high * y.high};
  }
  return std::nullopt;
}

}  // namespace

NodeId FindSimplerNode(ScalarGraph& graph, const Node& node) {
  mlir::Operation* op = node.function->op;
  const auto& operands = node.operands;
  if (mlir::isa<hlo::SelectOp>(op)) {
    if (graph.IsConstant(operands[0])) return operands[graph[operands[0]].bits != 0 ? 1 : 2];
    return operands[1] == operands[2] ? operands[1] : kNone;
  }
  if (operands.size() != 2) return kNone;
  if (hlo::IsBoolean(node.element) && mlir::isa<hlo::AndOp, hlo::OrOp>(op)) {
    return SimplifyLogic(graph, node);
  }
  return hlo::IsSignedInteger(graph[operands[0]].element) ? SimplifySigned(graph, node) : kNone;
}

std::optional<Range> InferRange(const ScalarGraph& graph, const Node& node) {
  const Node& last = graph[node.operands.back()];
  if (!hlo::IsSignedInteger(node.element) || !hlo::IsSignedInteger(last.element)) {
    return std::nullopt;
  }
  mlir::Operation* op = node.function->op;
  const Range y = RangeOf(last);
  std::optional<Range> range;
  if (mlir::isa<hlo::ConvertOp>(op)) {
    range = y;
  } else if (mlir::isa<hlo::SelectOp>(op)) {
    const Range x = RangeOf(graph[node.operands[1]]);
    range = {std::min(x.low, y.low), std::max(x.high, y.high)};
  } else if (node.operands.size() == 2) {
    range = RangeOfArithmetic(op, RangeOf(graph[node.operands[0]]), y);
  }
  const Range whole = WholeRange(node.element);
  return range && range->low >= whole.low && range->high <= whole.high ? range : std::nullopt;
}

}  // namespace graphcc::codegen
