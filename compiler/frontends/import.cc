#include "compiler/frontends/import.h"

#include <utility>

#include "compiler/frontends/jax_export/reader.h"
#include "compiler/frontends/main_function.h"
#include "compiler/frontends/model_file.h"
#include "compiler/frontends/onnx/reader.h"
#include "compiler/frontends/stablehlo/reader.h"
#include "compiler/frontends/text.h"
#include "compiler/frontends/vhlo/reader.h"
#include "compiler/frontends/xla/reader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc {
namespace {

// The module is verified, or null after a diagnostic. A null byte follows the file's content.
using Reader = Model (*)(const ModelFile&, mlir::MLIRContext&);

// These fit a reader that gives a whole module into the table: one that holds on to the file, and
// one that keeps nothing of it.
template <auto kRead>
Model Sharing(const ModelFile& file, mlir::MLIRContext& context) {
  return {.module = kRead(file, context)};
}
template <auto kRead>
Model Copying(const ModelFile& file, mlir::MLIRContext& context) {
  return {.module = kRead(file.content, context)};
}

struct Format {
  llvm::StringLiteral description;
  bool (*matches)(llvm::StringRef content);
  Reader read = nullptr;  // Null for a format that is recognised only to be named in the refusal.
};

bool IsBlank(llvm::StringRef content) { return WithoutByteOrderMark(content).trim().empty(); }
bool IsZipArchive(llvm::StringRef content) { return content.starts_with("PK\3\4"); }
bool IsLfsPointer(llvm::StringRef content) {
  return content.starts_with("version https://git-lfs");
}

bool IsText(llvm::StringRef content) {
  return llvm::none_of(content.take_front(1024), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(static_cast<char>(c));
  });
}

// The first match decides.
constexpr Format kFormats[] = {
    {"empty", IsBlank},
    {"MLIR bytecode", IsMlirBytecode, Sharing<ReadPortableArtifact>},
    {"a JAX export", IsJaxExport, Sharing<ReadJaxExport>},
    {"a zip archive", IsZipArchive},
    {"a Git LFS pointer", IsLfsPointer},
    {"an ONNX model", IsOnnxModel, ReadOnnxModel},
    {"XLA HLO text", IsHloText, Copying<ReadHloText>},
    {"an XLA HloModuleProto", IsHloProto, Copying<ReadHloProto>},
    {"StableHLO text", IsText, Copying<ReadStablehloText>},
    {"in an unknown binary format", [](llvm::StringRef) { return true; }},
};

}  // namespace

mlir::FailureOr<Model> ImportModel(llvm::StringRef path, const Platform& platform,
                                   mlir::MLIRContext& context) {
  mlir::Location whole_file = mlir::FileLineColLoc::get(&context, path, 0, 0);
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file) {
    return mlir::emitError(whole_file) << "cannot read the model: " << file.getError().message();
  }
  llvm::StringRef content = (*file)->getBuffer();
  const Format& format =
      *llvm::find_if(kFormats, [&](const Format& row) { return row.matches(content); });
  if (format.read == nullptr) {
    mlir::InFlightDiagnostic error = mlir::emitError(whole_file);
    error << "cannot read the model: the file is " << format.description;
    error.attachNote()
        << "graphcc reads ONNX, StableHLO, XLA HLO and serialized JAX exports, such as the "
           "text that jax.jit(f).lower(x).as_text() gives";
    return error;
  }
  Model model = format.read({{content, path}, std::move(*file)}, context);
  if (!model.module || failed(PrepareMainFunction(*model.module, platform))) return mlir::failure();
  return model;
}

}  // namespace graphcc
