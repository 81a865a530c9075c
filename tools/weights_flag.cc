#include "tools/weights_flag.h"

#include "compiler/output_files.h"
#include "compiler/weights_file.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace graphcc {
namespace {

// An ONNX model's external data may well be called weights.bin.
bool IsDataOf(llvm::StringRef path, llvm::StringRef model) {
  const auto read = [](llvm::StringRef file) {
    return llvm::MemoryBuffer::getFile(file, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  };
  if (!llvm::sys::fs::is_regular_file(path) || !llvm::sys::fs::is_regular_file(model)) return false;
  const auto old = read(path);
  const auto graph = read(model);
  return old && graph && (*old)->getBufferSize() > 0 && !IsWeightsFile((*old)->getBuffer()) &&
         (*graph)->getBuffer().contains(llvm::sys::path::filename(path));
}

}  // namespace

llvm::Error ChooseWeightsFile(Request& request) {
  const llvm::StringRef path = request.arguments.weights;
  if (path.empty()) return llvm::Error::success();
  if (path == "-" || path.ends_with("/") || AreSameFile(path, request.arguments.output) ||
      AreSameFile(path, request.header_path)) {
    return llvm::createStringError("--weights '" + path + "' must name a file of its own");
  }
  for (const ModelArgument& model : request.models) {
    if (!IsDataOf(path, model.path)) continue;
    return llvm::createStringError("--weights '" + path + "' would overwrite a file that '" +
                                   model.path + "' refers to");
  }
  request.options.weights_file = llvm::sys::path::filename(path);
  return llvm::Error::success();
}

}  // namespace graphcc
