#include "hlo/ir/dims.h"
#include "hlo/ir/families.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/region_rules.h"
#include "hlo/ir/shape_rule.h"
#include "hlo/ir/syntax.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::hlo {
namespace {

// `type, type`, each of an operand and of the result in its place
mlir::ParseResult parsePairedTypes(mlir::AsmParser& parser,
                                   llvm::SmallVectorImpl<mlir::Type>& operands,
                                   llvm::SmallVectorImpl<mlir::Type>& results) {
  if (parser.parseTypeList(operands)) return mlir::failure();
  results.assign(operands);
  return mlir::success();
}

void printPairedTypes(mlir::AsmPrinter& printer, mlir::Operation*, mlir::TypeRange operands,
                      mlir::TypeRange) {
  llvm::interleaveComma(operands, printer);
}

// `tuple<type, type>`
mlir::ParseResult parseTupleSignature(mlir::AsmParser& parser,
                                      llvm::SmallVectorImpl<mlir::Type>& operands,
                                      mlir::Type& result) {
  mlir::TupleType tuple;
  if (parser.parseType(tuple)) return mlir::failure();
  llvm::append_range(operands, tuple);
  result = tuple;
  return mlir::success();
}

void printTupleSignature(mlir::AsmPrinter& printer, mlir::Operation*, mlir::TypeRange,
                         mlir::Type result) {
  printer << result;
}

// `@name`, which looks like a symbol but names nothing in the module
mlir::ParseResult parseCallTarget(mlir::AsmParser& parser, mlir::StringAttr& target) {
  return parser.parseSymbolName(target);
}

void printCallTarget(mlir::AsmPrinter& printer, mlir::Operation*, mlir::StringAttr target) {
  printer.printSymbolName(target);
}

mlir::LogicalResult InferBranches(ShapeRule& rule, llvm::StringRef id, mlir::RegionRange branches) {
  if (!rule.Check(!branches.empty(), id, "has no branch")) return mlir::failure();
  const std::optional<Types> results =
      RegionResults(rule, id, "each branch", *branches.front(), {});
  if (!results) return mlir::failure();
  for (mlir::Region* branch : branches.drop_front()) {
    if (!CheckRegion(rule, id, "each branch", *branch, {}, *results)) return mlir::failure();
  }
  return rule.AddResults(*results);
}

bool CheckLayouts(ShapeRule& rule, llvm::StringRef name, mlir::ArrayAttr layouts,
                  mlir::TypeRange types) {
  constexpr llvm::StringRef kId = "custom_call_c1";
  if (!rule.Check(layouts && layouts.size() == types.size(), kId, "{0} must have {1} layout(s)",
                  name, types.size())) {
    return false;
  }
  for (auto [layout, type] :
       llvm::zip_equal(layouts.getAsRange<mlir::DenseIntElementsAttr>(), types)) {
    auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
    const int64_t rank = tensor ? tensor.getRank() : 0;
    if (!rule.Check(!mlir::isa<mlir::TupleType>(type) && layout.getNumElements() == rank, kId,
                    "{0} gives {1} a layout of {2} dimension(s)", name, type,
                    layout.getNumElements()) ||
        !rule.CheckDimensions(kId, name, Shape(layout.getValues<int64_t>()), rank)) {
      return false;
    }
  }
  return true;
}

// The part of `type` that a path of tuple indices leads to, or null.
mlir::Type PartAt(mlir::Type type, Integers path) {
  for (int64_t index : path) {
    auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
    if (!tuple || index < 0 || index >= std::ssize(tuple.getTypes())) return nullptr;
    type = tuple.getType(index);
  }
  return type;
}

bool CheckAlias(ShapeRule& rule, OutputOperandAliasAttr alias, mlir::Type operands,
                mlir::Type results) {
  const Shape operand_path = Join(Dims{alias.getOperandIndex()}, alias.getOperandTupleIndices());
  const mlir::Type operand = PartAt(operands, operand_path);
  const mlir::Type result = PartAt(results, alias.getOutputTupleIndices());
  return rule.Check(operand && result, "custom_call_c2",
                    "aliases part {0} of {1} to part {2} of {3}, but one does not exist",
                    operand_path, operands, alias.getOutputTupleIndices(), results) &&
         rule.Check(TypesAgree(operand, result), "custom_call_c2", "aliases {0} to {1}", operand,
                    result);
}

mlir::func::FuncOp FindFunction(mlir::Operation* op, llvm::StringRef id,
                                mlir::FlatSymbolRefAttr name,
                                mlir::SymbolTableCollection& symbols) {
  auto function = symbols.lookupNearestSymbolFrom<mlir::func::FuncOp>(op, name);
  ShapeRule(op).Check(function != nullptr, id, "there is no function @{0}", name.getValue());
  return function;
}

}  // namespace

mlir::LogicalResult ReturnOp::verify() {
  return mlir::success(
      ShapeRule(*this).Check(!mlir::isa_and_nonnull<mlir::func::FuncOp>((*this)->getParentOp()),
                             "return_c1", "cannot end a function: use func.return"));
}

mlir::LogicalResult IfOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  if (!rule.CheckShape("if_c1", "pred", op.getPred(), {})) return mlir::failure();
  return InferBranches(rule, "if_c2", op.getRegions());
}

mlir::LogicalResult CaseOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const mlir::Type i32 = mlir::IntegerType::get(rule.context(), 32);
  if (!rule.CheckType("case_c1", "index", op.getIndex(), {}, i32)) return mlir::failure();
  return InferBranches(rule, "case_c2", op.getRegions());
}

mlir::LogicalResult WhileOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const Types state(op.getOperand().getTypes());
  const mlir::Type boolean = ScalarOf(mlir::IntegerType::get(rule.context(), 1));
  if (!CheckRegion(rule, "while_c1", "cond", op.getCond(), state, boolean) ||
      !CheckRegion(rule, "while_c2", "the body", op.getBody(), state, state)) {
    return mlir::failure();
  }
  return rule.AddResults(state);
}

mlir::LogicalResult OptimizationBarrierOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  return rule.AddResults(op.getOperand().getTypes());
}

mlir::LogicalResult TupleOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  return rule.AddResults(mlir::TupleType::get(rule.context(), op.getVal().getTypes()));
}

mlir::LogicalResult GetTupleElementOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const mlir::Type part = PartAt(op.getOperand().getType(), int64_t{op.getIndex()});
  if (!rule.Check(part != nullptr, "get_tuple_element_c1", "{0} has no tuple element {1}",
                  op.getOperand(), op.getIndex())) {
    return mlir::failure();
  }
  return rule.AddResults(part);
}

mlir::ParseResult AfterAllOp::parse(mlir::OpAsmParser& parser, mlir::OperationState& result) {
  return ParseOperandsAndTypes(parser, result);
}

void AfterAllOp::print(mlir::OpAsmPrinter& p) { PrintOperandsAndTypes(p, *this); }

mlir::LogicalResult CompositeOp::verify() {
  auto [space, rest] = getName().split('.');
  return mlir::success(ShapeRule(*this).Check(!space.empty() && !rest.empty(), "composite_c1",
                                              "the name '{0}' has no namespace", getName()));
}

// NOLINTNEXTLINE(readability-identifier-naming): the parameter is named by MLIR.
mlir::LogicalResult CompositeOp::verifySymbolUses(mlir::SymbolTableCollection& symbolTable) {
  mlir::func::FuncOp function =
      FindFunction(*this, "composite_c2", getDecompositionAttr(), symbolTable);
  if (!function) return mlir::failure();
  const mlir::FunctionType type = function.getFunctionType();
  if (type == mlir::FunctionType::get(getContext(), getOperandTypes(), getResultTypes())) {
    return mlir::success();
  }
  return mlir::success(ShapeRule(*this).Check(
      false, "composite_c2", "maps {0} to {1}, but @{2} maps {3} to {4}",
      FormatTypes(getOperandTypes()), FormatTypes(getResultTypes()), getDecomposition(),
      FormatTypes(type.getInputs()), FormatTypes(type.getResults())));
}

mlir::LogicalResult CustomCallOp::verify() {
  ShapeRule rule(*this);
  // Layouts and aliases treat several results as they do one tuple.
  const mlir::Type operands = mlir::TupleType::get(getContext(), getOperandTypes());
  const mlir::Type results = getNumResults() == 1
                                 ? getResult(0).getType()
                                 : mlir::TupleType::get(getContext(), getResultTypes());
  auto tuple = mlir::dyn_cast<mlir::TupleType>(results);
  if ((getOperandLayouts() || getResultLayouts()) &&
      (!CheckLayouts(rule, "operand_layouts", getOperandLayoutsAttr(), getOperandTypes()) ||
       !CheckLayouts(rule, "result_layouts", getResultLayoutsAttr(),
                     tuple ? tuple.getTypes() : llvm::ArrayRef(results)))) {
    return mlir::failure();
  }
  if (!getOutputOperandAliases()) return mlir::success();
  return mlir::success(llvm::all_of(
      getOutputOperandAliasesAttr().getAsRange<OutputOperandAliasAttr>(),
      [&](OutputOperandAliasAttr alias) { return CheckAlias(rule, alias, operands, results); }));
}

// NOLINTNEXTLINE(readability-identifier-naming): the parameter is named by MLIR.
mlir::LogicalResult CustomCallOp::verifySymbolUses(mlir::SymbolTableCollection& symbolTable) {
  if (!getCalledComputations()) return mlir::success();
  for (auto name : getCalledComputationsAttr().getAsRange<mlir::FlatSymbolRefAttr>()) {
    if (!FindFunction(*this, "custom_call_c3", name, symbolTable)) return mlir::failure();
  }
  return mlir::success();
}

void CustomCallOp::getEffects(llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance>& effects) {
  if (!getHasSideEffect()) return;
  effects.emplace_back(mlir::MemoryEffects::Read::get());
  effects.emplace_back(mlir::MemoryEffects::Write::get());
}

void AddControlOps(mlir::Dialect& dialect) {
  AddOps<
#define GET_OP_LIST
#include "hlo/ir/control_ops.cc.inc"
      >(dialect);
}

}  // namespace graphcc::hlo

#define GET_OP_CLASSES
#include "hlo/ir/control_ops.cc.inc"
