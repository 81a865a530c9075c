#include "hlo/ir/dims.h"
#include "hlo/ir/families.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/region_rules.h"
#include "hlo/ir/shape_rule.h"
#include "hlo/ir/syntax.h"
#include "hlo/ir/window_rule.h"

namespace graphcc::hlo {
namespace {

// The shape of the inputs of a reduce or reduce_window.
template <typename Adaptor>
std::optional<Shape> CheckInputs(ShapeRule& rule, llvm::StringRef id, Adaptor op) {
  if (!rule.Check(op.getOperands().size() % 2 == 0, id, "needs one initial value per input")) {
    return std::nullopt;
  }
  for (auto [input, init] : llvm::zip_equal(op.getInputs(), op.getInitValues())) {
    if (!rule.CheckType(id, "the initial value", init, {}, ElementTypeOf(input))) {
      return std::nullopt;
    }
  }
  return rule.CommonShape(id, "inputs", op.getInputs());
}

WindowAttributes AttributesOf(ReduceWindowOp::Adaptor op) {
  return {op.getWindowStridesAttr(), op.getPaddingAttr(), op.getBaseDilationsAttr(),
          op.getWindowDilationsAttr(), nullptr};
}

WindowAttributes AttributesOf(SelectAndScatterOp::Adaptor op) {
  return {op.getWindowStridesAttr(), op.getPaddingAttr(), nullptr, nullptr, nullptr};
}

Shape WindowSizes(SelectAndScatterOp::Adaptor op) {
  const std::optional<Integers> sizes = op.getWindowDimensions();
  return sizes ? Shape(*sizes) : Shape(RankOf(op.getOperand()), 1);
}

// `region` maps two elements of each of `inputs` to a boolean.
bool CheckComparator(ShapeRule& rule, llvm::StringRef id, llvm::StringRef name,
                     mlir::Region& region, mlir::ValueRange inputs) {
  Types arguments;
  for (mlir::Value input : inputs) arguments.append(2, ScalarOf(ElementTypeOf(input)));
  const mlir::Type boolean = mlir::IntegerType::get(rule.context(), 1);
  return CheckRegion(rule, id, name, region, arguments, ScalarOf(boolean));
}

}  // namespace

mlir::LogicalResult ReduceOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const std::optional<Shape> shape = CheckInputs(rule, "reduce_c1", op);
  if (!shape ||
      !rule.CheckDimensions("reduce_c2", "dimensions", op.getDimensions(), shape->size())) {
    return mlir::failure();
  }
  const std::optional<Types> elements =
      AccumulatorElements(rule, "reduce_c3", "the reducer", op.getBody(), op.getInputs());
  if (!elements) return mlir::failure();
  return rule.AddResults(
      SelectDimensions(*shape, DimensionsExcept(shape->size(), op.getDimensions())), *elements);
}

void ReduceWindowOp::build(mlir::OpBuilder& builder, mlir::OperationState& state,
                           mlir::ValueRange inputs, mlir::ValueRange init_values,
                           const Window& window) {
  const auto attributes = WindowAttributes::Of(window, builder);
  build(builder, state, inputs, init_values, builder.getDenseI64ArrayAttr(window.sizes),
        attributes.strides, attributes.base_dilations, attributes.window_dilations,
        attributes.padding);
}

Window ReduceWindowOp::getWindow() { return AttributesOf(*this).ToWindow(getWindowDimensions()); }

mlir::LogicalResult ReduceWindowOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const Integers sizes = op.getWindowDimensions();
  const std::optional<Shape> shape = CheckInputs(rule, "reduce_window_c1", op);
  if (!shape || !rule.CheckAtLeast("reduce_window_c2", "window size", sizes, 1)) {
    return mlir::failure();
  }
  const std::optional<Shape> positions =
      WindowPositions(rule, "reduce_window_c2", *shape, sizes, AttributesOf(op));
  if (!positions) return mlir::failure();
  const std::optional<Types> elements =
      AccumulatorElements(rule, "reduce_window_c3", "the reducer", op.getBody(), op.getInputs());
  return elements ? rule.AddResults(*positions, *elements) : mlir::failure();
}

Window SelectAndScatterOp::getWindow() { return AttributesOf(*this).ToWindow(WindowSizes(*this)); }

mlir::LogicalResult SelectAndScatterOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const mlir::Value operand = op.getOperand();
  const mlir::Type element = ElementTypeOf(operand);
  const Shape sizes = WindowSizes(op);
  if (!rule.CheckType("select_and_scatter_c1", "init_value", op.getInitValue(), {}, element) ||
      !rule.CheckAtLeast("select_and_scatter_c2", "window size", sizes, 1)) {
    return mlir::failure();
  }
  const std::optional<Shape> positions =
      WindowPositions(rule, "select_and_scatter_c2", ShapeOf(operand), sizes, AttributesOf(op));
  if (!positions ||
      !rule.CheckType("select_and_scatter_c3", "source", op.getSource(), *positions, element) ||
      !CheckComparator(rule, "select_and_scatter_c4", "select", op.getSelect(), operand)) {
    return mlir::failure();
  }
  const std::optional<Types> elements =
      AccumulatorElements(rule, "select_and_scatter_c5", "scatter", op.getScatter(), operand);
  return elements ? rule.AddResults(ShapeOf(operand), *elements) : mlir::failure();
}

int64_t SortOp::getSortedDimension() {
  return getDimension() < 0 ? getDimension() + RankOf(getInputs().front()) : getDimension();
}

mlir::LogicalResult SortOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const std::optional<Shape> shape = rule.CommonShape("sort_c1", "inputs", op.getInputs());
  if (!shape) return mlir::failure();
  const int64_t rank = std::ssize(*shape);
  if (!rule.Check(-rank <= op.getDimension() && op.getDimension() < rank, "sort_c2",
                  "dimension {0} is out of range for rank {1}", op.getDimension(), rank) ||
      !CheckComparator(rule, "sort_c3", "comparator", op.getComparator(), op.getInputs())) {
    return mlir::failure();
  }
  return rule.AddResults(*shape, llvm::map_to_vector(op.getInputs(), ElementTypeOf));
}

mlir::LogicalResult MapOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const std::optional<Shape> shape = rule.CommonShape("map_c1", "inputs", op.getInputs());
  if (!shape) return mlir::failure();
  const Shape all = Sequence(0, std::ssize(*shape));
  const Types arguments = llvm::map_to_vector(
      op.getInputs(), [](mlir::Value input) { return ScalarOf(ElementTypeOf(input)); });
  const mlir::Type element = rule.DeclaredElementOr(ElementTypeOf(op.getInputs().front()));
  if (!rule.Check(op.getDimensions() == Integers(all), "map_c2", "dimensions {0} must be {1}",
                  op.getDimensions(), all) ||
      !CheckRegion(rule, "map_c3", "computation", op.getComputation(), arguments,
                   ScalarOf(element))) {
    return mlir::failure();
  }
  return rule.AddResult(*shape, element);
}

void AddReductionOps(mlir::Dialect& dialect) {
  AddOps<
#define GET_OP_LIST
#include "hlo/ir/reduction_ops.cc.inc"
      >(dialect);
}

}  // namespace graphcc::hlo

#define GET_OP_CLASSES
#include "hlo/ir/reduction_ops.cc.inc"
