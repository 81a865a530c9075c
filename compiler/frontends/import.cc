#include "compiler/frontends/import.h"

#include <utility>

#include "compiler/frontends/jax_export/reader.h"
#include "compiler/frontends/main_function.h"
#include "compiler/frontends/model_file.h"
#include "compiler/frontends/onnx/reader.h"
#include "compiler/frontends/stablehlo/reader.h"
#include "compiler/frontends/tensorflow/reader.h"
#include "compiler/frontends/text.h"
#include "compiler/frontends/vhlo/reader.h"
#include "compiler/frontends/xla/reader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc {
namespace {

// The module is verified, or null after a diagnostic. A null byte follows the file's content.
using Reader = Model (*)(const ModelFile&, const tf::Options&, const Extensions&,
                         mlir::MLIRContext&);

// These fit the readers without options into the table: one that gives a model, one that gives a
// module and holds on to the file, and one that keeps nothing of it.
template <auto kRead>
Model Deferring(const ModelFile& file, const tf::Options& /*options*/, const Extensions& extensions,
                mlir::MLIRContext& context) {
  return kRead(file, extensions, context);
}
template <auto kRead>
Model Sharing(const ModelFile& file, const tf::Options& /*options*/,
              const Extensions& /*extensions*/, mlir::MLIRContext& context) {
  return {.module = kRead(file, context)};
}
template <auto kRead>
Model Copying(const ModelFile& file, const tf::Options& /*options*/,
              const Extensions& /*extensions*/, mlir::MLIRContext& context) {
  return {.module = kRead(file.content, context)};
}

struct Format {
  llvm::StringLiteral description;
  bool (*matches)(llvm::StringRef content);
  Reader read = nullptr;  // Null for a format that is recognised only to be named in the refusal.
  llvm::StringLiteral advice =
      "graphcc reads ONNX, TensorFlow's graphs and SavedModels, StableHLO, XLA HLO and serialized "
      "JAX exports, such as the text that jax.jit(f).lower(x).as_text() gives";
};

bool IsBlank(llvm::StringRef content) { return WithoutByteOrderMark(content).trim().empty(); }
bool IsZipArchive(llvm::StringRef content) { return content.starts_with("PK\3\4"); }
bool IsKerasArchive(llvm::StringRef content) {
  return IsZipArchive(content) && content.take_front(1024).contains("keras_version");
}
bool IsHdf5(llvm::StringRef content) { return content.starts_with("\x89HDF"); }
bool IsTensorFlowLite(llvm::StringRef content) { return content.substr(4).starts_with("TFL3"); }
bool IsLfsPointer(llvm::StringRef content) {
  return content.starts_with("version https://git-lfs");
}

constexpr llvm::StringLiteral kKerasAdvice =
    "load it in Keras, and compile the SavedModel that model.export(folder) writes";

// The first match decides.
constexpr Format kFormats[] = {
    {"empty", IsBlank},
    {"MLIR bytecode", IsMlirBytecode, Sharing<ReadPortableArtifact>},
    {"a TensorFlow Lite model", IsTensorFlowLite, nullptr,
     "compile the SavedModel that it was converted from"},
    {"a JAX export", IsJaxExport, Sharing<ReadJaxExport>},
    {"a Keras archive", IsKerasArchive, nullptr, kKerasAdvice},
    {"in the HDF5 format of Keras", IsHdf5, nullptr, kKerasAdvice},
    {"a zip archive", IsZipArchive},
    {"a Git LFS pointer", IsLfsPointer},
    {"an ONNX model", IsOnnxModel, Deferring<ReadOnnxModel>},
    {"XLA HLO text", IsHloText, Copying<ReadHloText>},
    {"an XLA HloModuleProto", IsHloProto, Copying<ReadHloProto>},
    {"a TensorFlow graph", IsTensorFlowModel, ReadTensorFlowModel},
    {"StableHLO text", IsText, Copying<ReadStablehloText>},
    {"in an unknown binary format", [](llvm::StringRef) { return true; }},
};

// The file at `path`, or the graph of the SavedModel there.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> OpenModel(llvm::StringRef path) {
  if (!llvm::sys::fs::is_directory(path)) {
    return llvm::errorOrToExpected(llvm::MemoryBuffer::getFileOrSTDIN(path));
  }
  for (const char* name : {"/saved_model.pb", "/saved_model.pbtxt"}) {
    if (!llvm::sys::fs::exists(path + name)) continue;
    return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path + name));
  }
  return llvm::createStringError("it is a directory, and has no saved_model.pb");
}

}  // namespace

mlir::FailureOr<Model> ImportModel(llvm::StringRef path, const Platform& platform,
                                   const tf::Options& tensorflow, const Extensions& extensions,
                                   mlir::MLIRContext& context) {
  mlir::Location whole_file = mlir::FileLineColLoc::get(&context, path, 0, 0);
  auto file = OpenModel(path);
  if (!file) {
    return mlir::emitError(whole_file) << "cannot read the model: " << toString(file.takeError());
  }
  llvm::StringRef content = (*file)->getBuffer();
  const Format& format =
      *llvm::find_if(kFormats, [&](const Format& row) { return row.matches(content); });
  if (format.read == nullptr) {
    mlir::InFlightDiagnostic error = mlir::emitError(whole_file);
    error << "cannot read the model: the file is " << format.description;
    error.attachNote() << format.advice;
    return error;
  }
  if (format.read != ReadTensorFlowModel && tensorflow != tf::Options()) {
    return mlir::emitError(whole_file)
           << "a flag for TensorFlow's models is given, but the file is " << format.description;
  }
  Model model = format.read({{content, path}, std::move(*file)}, tensorflow, extensions, context);
  if (!model.module || failed(PrepareMainFunction(*model.module, platform))) return mlir::failure();
  return model;
}

}  // namespace graphcc
