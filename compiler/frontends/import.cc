#include "compiler/frontends/import.h"

#include <utility>

#include "compiler/frontends/jax_export/reader.h"
#include "compiler/frontends/main_function.h"
#include "compiler/frontends/model_file.h"
#include "compiler/frontends/near_misses.h"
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

struct Frontend {
  Format format;
  llvm::StringLiteral description;
  bool (*matches)(llvm::StringRef content);
  Reader read;
};

// The first match decides.
constexpr Frontend kFrontends[] = {
    {Format::kPortableArtifact, "MLIR bytecode", IsMlirBytecode, Sharing<ReadPortableArtifact>},
    {Format::kJaxExport, "a JAX export", IsJaxExport, Sharing<ReadJaxExport>},
    {Format::kOnnx, "an ONNX model", IsOnnxModel, Deferring<ReadOnnxModel>},
    {Format::kHloText, "XLA HLO text", IsHloText, Copying<ReadHloText>},
    {Format::kHloProto, "an XLA HloModuleProto", IsHloProto, Copying<ReadHloProto>},
    {Format::kTensorFlow, "a TensorFlow graph", IsTensorFlowModel, ReadTensorFlowModel},
    {Format::kStablehloText, "StableHLO text", IsText, Copying<ReadStablehloText>},
};

// Near misses go first, since they have magic bytes and protobufs do not.
const Frontend* FindFrontend(llvm::StringRef content) {
  if (FindNearMiss(content)) return nullptr;
  const Frontend* found =
      llvm::find_if(kFrontends, [&](const Frontend& row) { return row.matches(content); });
  return found == std::end(kFrontends) ? nullptr : found;
}

mlir::LogicalResult RefuseFormat(llvm::StringRef content, mlir::Location file) {
  const NearMiss miss = FindNearMiss(content).value_or(NearMiss{"in an unknown binary format"});
  mlir::InFlightDiagnostic error = CannotRead(file);
  error << "the file is " << miss.description;
  error.attachNote() << miss.advice;
  return error;
}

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

std::optional<Format> DetectFormat(llvm::StringRef content) {
  const Frontend* frontend = FindFrontend(content);
  return frontend == nullptr ? std::nullopt : std::optional(frontend->format);
}

mlir::FailureOr<Model> ImportModel(llvm::StringRef path, const Platform& platform,
                                   const tf::Options& tensorflow, const Extensions& extensions,
                                   mlir::MLIRContext& context) {
  mlir::Location whole_file = mlir::FileLineColLoc::get(&context, path, 0, 0);
  auto file = OpenModel(path);
  if (!file) return CannotRead(whole_file) << toString(file.takeError());
  llvm::StringRef content = (*file)->getBuffer();
  const Frontend* frontend = FindFrontend(content);
  if (frontend == nullptr) return RefuseFormat(content, whole_file);
  if (frontend->format != Format::kTensorFlow && tensorflow != tf::Options()) {
    return mlir::emitError(whole_file)
           << "a flag for TensorFlow's models is given, but the file is " << frontend->description;
  }
  Model model =
      frontend->read({{content, path}, std::move(*file)}, tensorflow, extensions, context);
  if (!model.module || failed(PrepareMainFunction(*model.module, platform))) return mlir::failure();
  return model;
}

}  // namespace graphcc
