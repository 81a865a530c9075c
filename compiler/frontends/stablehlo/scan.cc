#include "compiler/frontends/stablehlo/scan.h"

#include <string>

#include "compiler/frontends/model_file.h"
#include "compiler/frontends/sharding/shardy_dialect.h"
#include "compiler/frontends/stablehlo/text_limits.h"
#include "compiler/frontends/text.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/transforms/custom_call_targets.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OperationSupport.h"

namespace graphcc {
namespace {

mlir::Location WholeFile(llvm::MemoryBufferRef file, mlir::MLIRContext& context) {
  return mlir::FileLineColLoc::get(&context, file.getBufferIdentifier(), 0, 0);
}

// The name in `%a, %b = dialect.name ...` or `"dialect.name"(...)`, or nothing.
llvm::StringRef OpNameOn(llvm::StringRef line) {
  line = line.ltrim();
  if (line.starts_with("%")) line = line.split('=').second.ltrim();
  bool quoted = line.consume_front("\"");
  llvm::StringRef name =
      line.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
  if (!name.contains('.') || !llvm::isAlpha(name.front())) return "";
  llvm::StringRef rest = line.drop_front(name.size()).ltrim();
  bool is_op = quoted ? rest.starts_with("\"(") : !rest.starts_with("=") && !rest.starts_with(",");
  return is_op ? name : "";
}

// The target in `... custom_call @target(...)` or `... call_target_name = "target"`, or nothing.
llvm::StringRef CallTargetOn(llvm::StringRef line) {
  llvm::StringRef rest = line.split("custom_call @").second;
  if (rest.empty()) rest = line.split("call_target_name = ").second;
  return rest.ltrim('"').take_until([](char c) { return c == '"' || c == '('; });
}

}  // namespace

mlir::LogicalResult CheckTextLimits(llvm::MemoryBufferRef file, mlir::MLIRContext& context) {
  const std::string excess = FindExcessInText(file.getBuffer());
  return excess.empty() ? mlir::success() : mlir::emitError(WholeFile(file, context), excess);
}

mlir::LogicalResult CheckHasFunction(llvm::MemoryBufferRef file, mlir::MLIRContext& context) {
  if (file.getBuffer().contains("func.func")) return mlir::success();
  return CannotRead(WholeFile(file, context))
         << "the file is text, but has no func.func as StableHLO does";
}

mlir::LogicalResult CheckOpsAreKnown(llvm::MemoryBufferRef file, mlir::MLIRContext& context) {
  hlo::UnsupportedOps unknown;
  bool has_unknown_op = false;
  unsigned line_number = 0;
  for (llvm::StringRef line : llvm::split(file.getBuffer(), '\n')) {
    ++line_number;
    llvm::StringRef name = OpNameOn(line);
    // A name that the file's end cuts short is not an unknown op.
    if (name.empty() || name.end() == file.getBufferEnd()) continue;
    const auto position = [&] {
      return mlir::FileLineColLoc::get(&context, file.getBufferIdentifier(), line_number,
                                       name.data() - line.data() + 1);
    };
    if (!mlir::RegisteredOperationName::lookup(name, &context) && !FindShardyOp(name)) {
      unknown.Add(name, position());
      has_unknown_op = true;
    } else if (name == "stablehlo.custom_call") {
      llvm::StringRef target = CallTargetOn(line);
      if (target.empty() || hlo::IsSupportedCustomCall(target)) continue;
      unknown.Add((name + " @" + target).str(), position());
    }
  }
  // A custom call cannot be why parsing failed.
  return has_unknown_op ? unknown.Report() : mlir::success();
}

llvm::StringRef OpNameAt(llvm::MemoryBufferRef file, mlir::Location location) {
  auto position = mlir::dyn_cast<mlir::FileLineColLoc>(location);
  return position ? OpNameOn(NthLine(file.getBuffer(), position.getLine())) : "";
}

}  // namespace graphcc
