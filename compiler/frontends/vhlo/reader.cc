// MLIR has a reader of bytecode, but it trusts its file: one changed byte can make it write outside
// its buffers, or never end. So graphcc has its own, for the part of the format that artifacts use.
//
//   container.h    finds the tables of the file,
//   ir_section.h   builds its ops,
//   fields.h       follows their references to attributes and types,
//   encoding.h     decodes those, and
//   ops.h          turns VHLO's ops into StableHLO's.

#include "compiler/frontends/vhlo/reader.h"

#include <string>

#include "compiler/frontends/stablehlo/reader.h"
#include "compiler/frontends/vhlo/container.h"
#include "compiler/frontends/vhlo/cursor.h"
#include "compiler/frontends/vhlo/fields.h"
#include "compiler/frontends/vhlo/ir_section.h"
#include "compiler/frontends/vhlo/ops.h"
#include "llvm/Support/VersionTuple.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc {
namespace {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

constexpr llvm::StringLiteral kMagic = "ML\xEFR";
constexpr llvm::VersionTuple kNewestVersion(1, 17, 0);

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

Module Parse(const ModelFile& file, mlir::MLIRContext& context) {
  vhlo::Source source = {.content = file.content.getBuffer()};
  const vhlo::Cursor in(source, source.content.substr(kMagic.size()));
  vhlo::Tables tables = {file, context, vhlo::ReadContainer(in, context)};
  Module module = vhlo::ReadIrSection(in.Over(tables.container.ops), tables);
  if (!module) CannotRead(file.Location(context)) << source.error;
  return module;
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
  // Each op has its own version, so a later release is fine unless it uses something new.
  Module module = Read(file, context);
  const llvm::VersionTuple version = DeclaredVersion(file.content.getBuffer());
  if (!module && version > kNewestVersion)
    CannotRead(file.Location(context)) << DescribeTooNew(version);
  return module;
}

}  // namespace graphcc
