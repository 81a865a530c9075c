#include "compiler/frontends/stablehlo/reader.h"

#include <utility>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/frontends/sharding/drop_sharding.h"
#include "compiler/frontends/sharding/shardy_dialect.h"
#include "compiler/frontends/stablehlo/check_types.h"
#include "compiler/frontends/stablehlo/scan.h"
#include "compiler/frontends/text.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/ir/ops.h"
#include "hlo/transforms/custom_call_targets.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

namespace graphcc {
namespace {

// MLIR's parser replaces an op's place in the file with its loc() annotation. Messages need both.
void KeepFilePositions(const mlir::AsmParserState& state, const llvm::SourceMgr& source,
                       mlir::StringAttr path) {
  const auto& lines = source.getBufferInfo(source.getMainFileID());
  for (const auto& definition : state.getOpDefs()) {
    if (!definition.loc.isValid()) continue;
    const char* start = definition.loc.Start.getPointer();
    unsigned line = lines.getLineNumber(start);
    unsigned column = start - lines.getPointerForLineNumber(line) + 1;
    mlir::Location position = mlir::FileLineColLoc::get(path, line, column);
    definition.op->setLoc(
        mlir::FusedLoc::get(path.getContext(), {position, definition.op->getLoc()}));
  }
}

mlir::OwningOpRef<mlir::ModuleOp> Parse(llvm::MemoryBufferRef file, mlir::MLIRContext& context) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(file), llvm::SMLoc());
  context.loadDialect<ShardyDialect>();
  // Other dialects' attributes are ignored, and their ops are refused by name.
  context.allowUnregisteredDialects();
  mlir::Block block;
  mlir::AsmParserState state;
  mlir::ParserConfig config(&context, /*verifyAfterParse=*/false);
  if (failed(mlir::parseAsmSourceFile(source, &block, config, &state))) return nullptr;

  auto path = mlir::StringAttr::get(&context, file.getBufferIdentifier());
  KeepFilePositions(state, source, path);
  return mlir::detail::constructContainerOpForParserIfNecessary<mlir::ModuleOp>(
      &block, &context, mlir::FileLineColLoc::get(path, 0, 0));
}

// Many of the parser's messages, that of an operand with the wrong shape among them, name no op.
void ReportParseError(llvm::MemoryBufferRef file, mlir::Diagnostic error,
                      mlir::MLIRContext& context) {
  llvm::StringRef op = OpNameAt(file, error.getLocation());
  if (!op.empty() && !llvm::StringRef(error.str()).contains(op)) error << ", in " << op;
  context.getDiagEngine().emit(std::move(error));
}

// JAX names an argument by its location, loc("x"), or in older releases by an attribute.
mlir::StringAttr ArgumentName(mlir::BlockArgument argument, const mlir::NamedAttrList& attributes) {
  if (auto named = mlir::dyn_cast<mlir::NameLoc>(argument.getLoc())) return named.getName();
  return GetAs<mlir::StringAttr>(attributes, "jax.arg_info");
}

void OfferName(mlir::NamedAttrList& port, mlir::StringAttr name) {
  if (name && !port.get(kNameAttribute)) port.set(kNameAttribute, name);
}

void CopyJaxNames(mlir::func::FuncOp function) {
  PortAttributes inputs = InputAttributes(function);
  for (auto [argument, input] : llvm::zip_equal(function.getArguments(), inputs)) {
    OfferName(input, ArgumentName(argument, input));
  }
  SetInputAttributes(function, inputs);
  PortAttributes outputs = OutputAttributes(function);
  for (mlir::NamedAttrList& output : outputs) {
    OfferName(output, GetAs<mlir::StringAttr>(output, "jax.result_info"));
  }
  SetOutputAttributes(function, outputs);
}

// JAX ends some functions, such as the comparator of approx_max_k, the way it ends a region.
void NormalizeReturns(mlir::ModuleOp module) {
  module.walk([](hlo::ReturnOp op) {
    if (!mlir::isa<mlir::func::FuncOp>(op->getParentOp())) return;
    mlir::OpBuilder(op).create<mlir::func::ReturnOp>(op.getLoc(), op.getOperands());
    op.erase();
  });
}

bool IsQuantized(mlir::Type type) {
  auto element = mlir::dyn_cast<mlir::OpaqueType>(mlir::getElementTypeOrSelf(type));
  return element && element.getDialectNamespace() == "quant";
}

// An unknown custom call may be in a branch for another platform, so it is no reason to stop yet.
// It is listed if something else is.
mlir::LogicalResult CheckParsedOps(mlir::ModuleOp module) {
  hlo::UnsupportedOps unsupported;
  bool must_stop = false;
  module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
    const bool is_known = op->isRegistered() || FindShardyOp(op->getName().getStringRef());
    if (!is_known || llvm::any_of(op->getResultTypes(), IsQuantized)) {
      unsupported.Add(op, is_known ? " on quantized types" : "");
      must_stop = true;
    } else if (auto call = mlir::dyn_cast<hlo::CustomCallOp>(op)) {
      const mlir::StringAttr target = call.getCallTargetNameAttr();  // Not verified yet.
      if (target && !hlo::IsSupportedCustomCall(target)) unsupported.Add(op);
    }
  });
  return must_stop ? unsupported.Report() : mlir::success();
}

mlir::LogicalResult CheckNothingIsElided(mlir::ModuleOp module) {
  const auto check = [](hlo::ConstantOp op) -> mlir::WalkResult {
    const auto resource =
        mlir::dyn_cast_or_null<mlir::DenseResourceElementsAttr>(op.getValueAttr());
    if (!resource || resource.getRawHandle().getKey() != "__elided__") return mlir::success();
    return mlir::emitError(op.getLoc())
           << "the constant was printed as __elided__, without its values. Print the module "
              "without large_elements_limit or --mlir-elide-elementsattrs-if-larger";
  };
  return mlir::failure(module.walk(check).wasInterrupted());
}

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> ReadStablehloText(llvm::MemoryBufferRef file,
                                                    mlir::MLIRContext& context) {
  file = {WithoutByteOrderMark(file.getBuffer()), file.getBufferIdentifier()};
  if (failed(CheckTextLimits(file, context))) return nullptr;

  // The parser stops at the first unknown op, so its errors wait until we have looked for more.
  std::vector<mlir::Diagnostic> errors;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  {
    mlir::ScopedDiagnosticHandler hold(
        &context, [&](mlir::Diagnostic& diagnostic) { errors.push_back(std::move(diagnostic)); });
    module = Parse(file, context);
  }
  if (!module) {
    if (succeeded(CheckHasFunction(file, context)) && succeeded(CheckOpsAreKnown(file, context))) {
      for (mlir::Diagnostic& error : errors) ReportParseError(file, std::move(error), context);
    }
    return nullptr;
  }
  if (failed(AcceptStablehlo(*module))) return nullptr;
  return module;
}

mlir::LogicalResult AcceptStablehlo(mlir::ModuleOp module) {
  NormalizeReturns(module);
  if (failed(CheckTypeLimits(module)) || failed(CheckParsedOps(module)) ||
      failed(CheckNothingIsElided(module)) || failed(mlir::verify(module)) ||
      failed(DropSharding(module))) {
    return mlir::failure();
  }
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (!function.isExternal()) CopyJaxNames(function);
  }
  return mlir::success();
}

}  // namespace graphcc
