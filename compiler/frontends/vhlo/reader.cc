#include "compiler/frontends/vhlo/reader.h"

#include <cstdint>
#include <string>

#include "compiler/frontends/sharding/shardy_bytecode.h"
#include "compiler/frontends/stablehlo/reader.h"
#include "compiler/frontends/vhlo/encoding.h"
#include "compiler/frontends/vhlo/ops.h"
#include "compiler/frontends/vhlo/rehearsal.h"
#include "llvm/Support/VersionTuple.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"

namespace graphcc {
namespace {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

constexpr llvm::StringLiteral kMagic = "ML\xEFR";
constexpr llvm::VersionTuple kNewestVersion(1, 17, 0);

// Far more than it takes to read a sound file.
vhlo::Allowance AllowanceFor(uint64_t file_bytes) {
  return {.memory_bytes = (uint64_t{256} << 20) + 256 * file_bytes,
          .cpu_seconds = 3 + file_bytes / 100'000};
}

// After the magic and a one-byte format version, the producer names itself: "StableHLO_v1.15.0".
// The oldest ones give MLIR's name instead, for which this is empty.
llvm::VersionTuple DeclaredVersion(llvm::StringRef content) {
  llvm::StringRef producer = content.substr(kMagic.size() + 1).split('\0').first;
  llvm::VersionTuple version;
  if (!producer.consume_front("StableHLO_v") || version.tryParse(producer)) return {};
  return version;
}

std::string DescribeTooNew(llvm::VersionTuple version) {
  return "the file is StableHLO " + version.getAsString() + ", and graphcc knows 0.9.0 to " +
         kNewestVersion.getAsString() + ": serialize it for an older version";
}

mlir::LogicalResult CheckHeader(const ModelFile& file, mlir::MLIRContext& context) {
  const llvm::StringRef content = file.content.getBuffer();
  const llvm::VersionTuple version = DeclaredVersion(content);
  if (version.getMajor() > kNewestVersion.getMajor()) {
    return CannotRead(file.Location(context)) << DescribeTooNew(version);
  }
  const bool is_plain = version.empty() && content.substr(kMagic.size() + 1).starts_with("MLIR") &&
                        !content.contains(llvm::StringLiteral::withInnerNUL("vhlo\0"));
  if (!is_plain) return mlir::success();
  mlir::InFlightDiagnostic error = CannotRead(file.Location(context));
  error << "the file is MLIR bytecode, but not a StableHLO portable artifact";
  error.attachNote() << "only those have a stable encoding: write the module as text, or with "
                        "jax.export.export(f)(x).serialize() or "
                        "stablehlo.serialize_portable_artifact(module, version)";
  return error;
}

void AttachDecoders(mlir::BytecodeReaderConfig& config, const ModelFile& file) {
  config.attachAttributeCallback(
      [&file](mlir::DialectBytecodeReader& reader, llvm::StringRef dialect, mlir::Attribute& out) {
        if (dialect != "vhlo") return mlir::success();
        out = vhlo::ReadAttribute(reader, file.owner);
        return mlir::success(out != nullptr);
      });
  config.attachTypeCallback(
      [](mlir::DialectBytecodeReader& reader, llvm::StringRef dialect, mlir::Type& out) {
        if (dialect != "vhlo") return mlir::success();
        out = vhlo::ReadType(reader);
        return mlir::success(out != nullptr);
      });
}

Module Parse(const ModelFile& file, mlir::MLIRContext& context) {
  mlir::ParserConfig config(&context, /*verifyAfterParse=*/false);
  AttachDecoders(config.getBytecodeReaderConfig(), file);
  mlir::Block block;
  std::string cause;
  {
    // The first error is the cause. The others only say what was being read.
    mlir::ScopedDiagnosticHandler hold(&context, [&](mlir::Diagnostic& diagnostic) {
      if (cause.empty()) cause = diagnostic.str();
    });
    if (succeeded(mlir::readBytecodeFile(file.content, &block, config))) {
      return mlir::detail::constructContainerOpForParserIfNecessary<mlir::ModuleOp>(
          &block, &context, file.Location(context));
    }
  }
  if (llvm::StringRef(cause).ends_with("not supported")) {
    CannotRead(file.Location(context)) << cause;
  } else if (llvm::StringRef(cause).contains("is newer than")) {
    CannotRead(file.Location(context))
        << cause << ": serialize it for an older version of StableHLO";
  } else {
    CannotRead(file.Location(context)) << "its bytecode is truncated or corrupt: " << cause;
  }
  return nullptr;
}

Module Read(const ModelFile& file, mlir::MLIRContext& context) {
  Module module = Parse(file, context);
  if (!module) return nullptr;
  const mlir::Location in_file = file.Location(context);
  module->walk([&](mlir::Operation* op) {
    op->setLoc(mlir::FusedLoc::get(&context, {in_file, op->getLoc()}));
  });
  if (failed(vhlo::ConvertOps(*module)) || failed(AcceptStablehlo(*module))) return nullptr;
  return module;
}

}  // namespace

bool IsMlirBytecode(llvm::StringRef content) { return content.starts_with(kMagic); }

Module ReadPortableArtifact(const ModelFile& file, mlir::MLIRContext& context) {
  if (failed(CheckHeader(file, context))) return nullptr;
  context.allowUnregisteredDialects();
  vhlo::LoadOps(context);
  SkipShardyInBytecode(context);

  // MLIR's reader trusts the counts and references in a file, so a damaged one can exhaust the heap
  // or the stack, or never end. That happens to a copy of the process first.
  auto read_silently = [&] {
    mlir::ScopedDiagnosticHandler discard(&context, [](mlir::Diagnostic&) {});
    Read(file, context);
  };
  if (!vhlo::SurvivesRehearsal(read_silently, AllowanceFor(file.content.getBufferSize()))) {
    CannotRead(file.Location(context)) << "its bytecode is truncated or corrupt";
    return nullptr;
  }
  // Each op has its own version, so a later release is fine unless it uses something new.
  Module module = Read(file, context);
  const llvm::VersionTuple version = DeclaredVersion(file.content.getBuffer());
  if (!module && version > kNewestVersion)
    CannotRead(file.Location(context)) << DescribeTooNew(version);
  return module;
}

}  // namespace graphcc
