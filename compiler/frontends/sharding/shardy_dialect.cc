#include "compiler/frontends/sharding/shardy_dialect.h"

#include <string>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"

namespace graphcc {
namespace {

using mlir::OpAsmParser;
using mlir::OperationState;
using mlir::ParseResult;

struct ShardyOp {
  llvm::StringLiteral name;
  ShardyForm form;
};

constexpr ShardyOp kShardyOps[] = {
    {"sdy.all_gather", ShardyForm::kIdentity},
    {"sdy.all_reduce", ShardyForm::kIdentity},
    {"sdy.all_slice", ShardyForm::kIdentity},
    {"sdy.all_to_all", ShardyForm::kIdentity},
    {"sdy.collective_permute", ShardyForm::kIdentity},
    {"sdy.data_flow_edge", ShardyForm::kIdentity},
    {"sdy.func_data_flow_edge", ShardyForm::kIdentity},
    {"sdy.manual_computation", ShardyForm::kPerDevice},
    {"sdy.mesh", ShardyForm::kMesh},
    {"sdy.named_computation", ShardyForm::kComputation},
    {"sdy.propagation_barrier", ShardyForm::kIdentity},
    {"sdy.reduce_scatter", ShardyForm::kIdentity},
    {"sdy.replicated_to_unreduced", ShardyForm::kIdentity},
    {"sdy.reshard", ShardyForm::kIdentity},
    {"sdy.return", ShardyForm::kReturn},
    {"sdy.sharded_to_unreduced", ShardyForm::kIdentity},
    {"sdy.sharding_constraint", ShardyForm::kIdentity},
    {"sdy.sharding_group", ShardyForm::kHint},
};

bool SkipOpeningBracket(OpAsmParser& parser) {
  return !parser.parseOptionalLess() || !parser.parseOptionalLSquare() ||
         !parser.parseOptionalLBrace();
}

bool SkipClosingBracket(OpAsmParser& parser) {
  return !parser.parseOptionalGreater() || !parser.parseOptionalRSquare() ||
         !parser.parseOptionalRBrace();
}

bool SkipWord(OpAsmParser& parser) {
  llvm::StringRef keyword;
  llvm::APInt number;
  return !parser.parseOptionalKeyword(&keyword) || !parser.parseOptionalEqual() ||
         parser.parseOptionalInteger(number).has_value();
}

// Skips what follows an opening bracket, as in <@mesh, [{"x":(1)2}, {?}p1]>, to past its partner.
ParseResult SkipBracketed(OpAsmParser& parser) {
  for (int depth = 1; depth > 0;) {
    std::string text;
    mlir::Attribute attribute;
    if (SkipOpeningBracket(parser)) {
      ++depth;
    } else if (SkipClosingBracket(parser)) {
      --depth;
    } else if (!SkipWord(parser) && parser.parseOptionalString(&text) &&
               parser.parseOptionalComma() && parser.parseOptionalColon() &&
               parser.parseOptionalQuestion() && parser.parseOptionalArrow() &&
               parser.parseOptionalLParen() && parser.parseOptionalRParen() &&
               parser.parseAttribute(attribute)) {
      return mlir::failure();
    }
  }
  return mlir::success();
}

// Skips a run such as `out_shardings=[...] manual_axes={...}`.
ParseResult SkipAnnotations(OpAsmParser& parser) {
  while (true) {
    if (SkipWord(parser)) continue;
    if (!SkipOpeningBracket(parser)) return mlir::success();
    if (SkipBracketed(parser)) return mlir::failure();
  }
}

// sdy.mesh @mesh = <["x"=2]>
ParseResult ParseMesh(OpAsmParser& parser, OperationState& /*state*/) {
  mlir::StringAttr name;
  mlir::NamedAttrList attributes;
  return mlir::failure(parser.parseSymbolName(name) || parser.parseEqual() || parser.parseLess() ||
                       SkipBracketed(parser) || parser.parseOptionalAttrDict(attributes));
}

// sdy.sharding_group %x group_id=0 : tensor<8xf32>
ParseResult ParseHint(OpAsmParser& parser, OperationState& state) {
  OpAsmParser::UnresolvedOperand operand;
  mlir::Type type;
  return mlir::failure(SkipAnnotations(parser) || parser.parseOperand(operand) ||
                       SkipAnnotations(parser) || parser.parseColonType(type) ||
                       parser.resolveOperand(operand, type, state.operands));
}

// sdy.sharding_constraint %x <@mesh, [{"x"}]> : tensor<8xf32>
ParseResult ParseIdentity(OpAsmParser& parser, OperationState& state) {
  if (ParseHint(parser, state)) return mlir::failure();
  state.addTypes(state.operands.front().getType());
  return mlir::success();
}

// sdy.manual_computation(%x) in_shardings=[...] ... (%y: tensor<8xf32>) { ... } : (A) -> B
ParseResult ParseComputation(OpAsmParser& parser, OperationState& state) {
  constexpr auto kParentheses = OpAsmParser::Delimiter::Paren;
  llvm::SmallVector<OpAsmParser::UnresolvedOperand> operands;
  llvm::SmallVector<OpAsmParser::Argument> arguments;
  mlir::FunctionType type;
  if (SkipAnnotations(parser) || parser.parseOperandList(operands, kParentheses) ||
      SkipAnnotations(parser) ||
      parser.parseArgumentList(arguments, kParentheses, /*allowType=*/true) ||
      parser.parseRegion(*state.addRegion(), arguments, /*enableNameShadowing=*/true) ||
      SkipAnnotations(parser) || parser.parseColonType(type)) {
    return mlir::failure();
  }
  state.addTypes(type.getResults());
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(), state.operands);
}

ParseResult ParseReturn(OpAsmParser& parser, OperationState& state) {
  llvm::SmallVector<OpAsmParser::UnresolvedOperand> operands;
  llvm::SmallVector<mlir::Type> types;
  return mlir::failure(
      parser.parseOperandList(operands) || parser.parseOptionalColonTypeList(types) ||
      parser.resolveOperands(operands, types, parser.getNameLoc(), state.operands));
}

}  // namespace

std::optional<ShardyForm> FindShardyOp(llvm::StringRef name) {
  if (!name.starts_with("sdy.")) return std::nullopt;
  const auto* row = llvm::find_if(kShardyOps, [&](const ShardyOp& op) { return op.name == name; });
  if (row == std::end(kShardyOps)) return std::nullopt;
  return row->form;
}

ShardyDialect::ShardyDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, mlir::TypeID::get<ShardyDialect>()) {
  allowUnknownOperations();
}

mlir::Attribute ShardyDialect::parseAttribute(mlir::DialectAsmParser& /*parser*/,
                                              mlir::Type /*type*/) const {
  return mlir::UnitAttr::get(getContext());  // The caller moves on to the attribute's end.
}

std::optional<mlir::Dialect::ParseOpHook> ShardyDialect::getParseOperationHook(
    llvm::StringRef name) const {
  std::optional<ShardyForm> form = FindShardyOp(name);
  if (!form) return std::nullopt;
  switch (*form) {
    case ShardyForm::kMesh:
      return ParseOpHook(ParseMesh);
    case ShardyForm::kHint:
      return ParseOpHook(ParseHint);
    case ShardyForm::kIdentity:
      return ParseOpHook(ParseIdentity);
    case ShardyForm::kComputation:
    case ShardyForm::kPerDevice:
      return ParseOpHook(ParseComputation);
    case ShardyForm::kReturn:
      return ParseOpHook(ParseReturn);
  }
  llvm_unreachable("every form is handled");
}

}  // namespace graphcc
