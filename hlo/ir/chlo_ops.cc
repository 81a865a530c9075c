#include "hlo/ir/elementwise.h"
#include "hlo/ir/families.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/region_rules.h"
#include "hlo/ir/shape_rule.h"
#include "hlo/ir/shared_rules.h"
#include "hlo/ir/syntax.h"

namespace graphcc::chlo {
namespace {

using hlo::Integers;
using hlo::RankOf;
using hlo::Shape;
using hlo::ShapeOf;
using hlo::ShapeRule;

// The types that a scan's body sees: one slice of each of `stacked`, then `carries`. All of
// `stacked` must have `length`, which is filled in if it is dynamic.
std::optional<hlo::Types> StepTypes(ShapeRule& rule, mlir::ValueRange stacked,
                                    mlir::ValueRange carries, int64_t dimension, int64_t& length) {
  hlo::Types types;
  for (mlir::Value value : stacked) {
    Shape shape(ShapeOf(value));
    if (!rule.CheckDimension("scan_c1", "dimension", dimension, shape.size()) ||
        !rule.Check(hlo::SizesAgree(shape[dimension], length), "scan_c1",
                    "dimension {0} of {1} must have size {2}", dimension, value, length)) {
      return std::nullopt;
    }
    if (length == hlo::kDynamic) length = shape[dimension];
    shape.erase(shape.begin() + dimension);
    types.push_back(mlir::RankedTensorType::get(shape, hlo::ElementTypeOf(value)));
  }
  llvm::append_range(types, carries.getTypes());
  return types;
}

}  // namespace

mlir::LogicalResult TopKOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  Shape shape(ShapeOf(op.getOperand()));
  if (!rule.Check(!shape.empty() && op.getK() >= 0 && hlo::SizeFits(op.getK(), shape.back()),
                  "top_k_c1", "cannot take {0} elements from each row of {1}", op.getK(),
                  op.getOperand())) {
    return mlir::failure();
  }
  shape.back() = op.getK();
  return rule.AddResults(
      shape, {hlo::ElementTypeOf(op.getOperand()), mlir::IntegerType::get(rule.context(), 32)});
}

mlir::LogicalResult RaggedDotOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const RaggedDotDimensionNumbersAttr dims = op.getRaggedDotDimensionNumbers();
  const Integers ragged = dims.getLhsRaggedDimensions();
  const Integers grouped = dims.getRhsGroupDimensions();
  const auto plain = hlo::DotDimensionNumbersAttr::get(
      rule.context(), dims.getLhsBatchingDimensions(), dims.getRhsBatchingDimensions(),
      dims.getLhsContractingDimensions(), dims.getRhsContractingDimensions());
  std::optional<Shape> shape = hlo::DotShape(rule, op.getLhs(), op.getRhs(), plain, grouped);
  if (!shape || !rule.CheckCount("ragged_dot_c1", "lhs_ragged_dimensions", ragged, 1) ||
      !rule.CheckDimensions("ragged_dot_c1", "lhs_ragged_dimensions", ragged,
                            RankOf(op.getLhs())) ||
      !rule.Check(RankOf(op.getGroupSizes()) > 0, "ragged_dot_c2", "group_sizes is a scalar")) {
    return mlir::failure();
  }
  const int64_t groups = ShapeOf(op.getGroupSizes()).back();
  const bool contracts = llvm::is_contained(dims.getLhsContractingDimensions(), ragged[0]);
  const bool is_free =
      !contracts && !llvm::is_contained(dims.getLhsBatchingDimensions(), ragged[0]);
  const Shape expected(is_free ? 1 : 0, groups);
  const Shape actual = hlo::SelectDimensions(ShapeOf(op.getRhs()), grouped);
  if (!rule.Check(hlo::ShapesAgree(actual, expected), "ragged_dot_c3",
                  "rhs_group_dimensions must have sizes {0}, but have {1}", expected, actual)) {
    return mlir::failure();
  }
  if (contracts) shape->insert(shape->begin(), groups);
  return hlo::AddContractionResult(rule, *shape, op.getLhs(), op.getRhs());
}

mlir::LogicalResult ScanOp::verify() {
  ShapeRule rule(*this);
  int64_t length = getScanDimSize().value_or(hlo::kDynamic);
  const auto arguments = StepTypes(rule, getInputs(), getInits(), getDimension(), length);
  if (!arguments) return mlir::failure();
  const auto results = StepTypes(rule, getOutputs(), getCarries(), getDimension(), length);
  return mlir::success(
      results &&
      rule.Check(hlo::AllTypesAgree(getInits().getTypes(), getCarries().getTypes()), "scan_c2",
                 "the carries start as {0}, but end as {1}",
                 hlo::FormatTypes(getInits().getTypes()),
                 hlo::FormatTypes(getCarries().getTypes())) &&
      hlo::CheckRegion(rule, "scan_c3", "the body", getBody(), *arguments, *results));
}

// `(%inputs) inits (%inits) dimension=0 attributes {...} {body} : (types) -> (types)`
mlir::ParseResult ScanOp::parse(mlir::OpAsmParser& parser, mlir::OperationState& result) {
  constexpr auto kParen = mlir::AsmParser::Delimiter::Paren;
  hlo::ParsedOperands inputs, inits;
  int64_t dimension = 0;
  mlir::FunctionType signature;
  if (parser.parseOperandList(inputs, kParen) || parser.parseKeyword("inits") ||
      parser.parseOperandList(inits, kParen) || parser.parseKeyword("dimension") ||
      parser.parseEqual() || parser.parseInteger(dimension) ||
      parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
      hlo::CheckParsedAttributes(parser, result) || parser.parseRegion(*result.addRegion()) ||
      parser.parseColonType(signature)) {
    return mlir::failure();
  }
  const auto carries = static_cast<int32_t>(inits.size());
  Properties& properties = result.getOrAddProperties<Properties>();
  properties.setDimension(parser.getBuilder().getI64IntegerAttr(dimension));
  properties.setOperandSegmentSizes({static_cast<int32_t>(inputs.size()), carries});
  properties.setResultSegmentSizes(
      {static_cast<int32_t>(signature.getNumResults()) - carries, carries});
  result.addTypes(signature.getResults());
  inputs.append(inits);
  return parser.resolveOperands(inputs, signature.getInputs(), parser.getNameLoc(),
                                result.operands);
}

void ScanOp::print(mlir::OpAsmPrinter& p) {
  p << "(" << getInputs() << ") inits (" << getInits() << ") dimension=" << getDimension();
  p.printOptionalAttrDictWithKeyword(
      (*this)->getAttrDictionary().getValue(),
      {getDimensionAttrName(), getOperandSegmentSizeAttr(), getResultSegmentSizeAttr()});
  p << " ";
  p.printRegion(getBody());
  p << " : ";
  p.printFunctionalType(*this);
}

}  // namespace graphcc::chlo

void graphcc::hlo::AddChloOps(mlir::Dialect& dialect) {
  AddOps<
#define GET_OP_LIST
#include "hlo/ir/chlo_ops.cc.inc"
      >(dialect);
}

#define GET_OP_CLASSES
#include "hlo/ir/chlo_ops.cc.inc"
