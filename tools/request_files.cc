// The files that a command writes, none of which may be another or an input.

#include <optional>

#include "compiler/interface/names.h"
#include "compiler/output_files.h"
#include "compiler/weights_file.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "tools/request_steps.h"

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

llvm::Error ChooseProduct(Request& request) {
  const Arguments& arguments = request.arguments;
  llvm::StringRef extension = llvm::sys::path::extension(arguments.output);
  auto product = llvm::StringSwitch<std::optional<Product>>(arguments.emit.empty() ? extension
                                                                                   : arguments.emit)
                     .Case("stablehlo", Product::kStablehlo)
                     .Case("hlo", Product::kHlo)
                     .Case("ptx", Product::kPtx)
                     .Case("llvm", Product::kLlvm)
                     .Case("asm", Product::kAssembly)
                     .Cases(".o", ".obj", Product::kObject)
                     .Cases(".a", ".lib", Product::kStaticLibrary)
                     .Case(".so", Product::kSharedLibrary)
                     .Default(std::nullopt);
  if (!product) {
    return llvm::createStringError(
        "the output '" + arguments.output +
        "' must end in .o, .a or .so (or .obj or .lib), unless --emit is given");
  }
  request.options.product = *product;
  if (arguments.emit.empty()) {
    request.header_path =
        llvm::StringRef(arguments.output).drop_back(extension.size()).str() + ".h";
  }
  return llvm::Error::success();
}

llvm::Error ChooseName(Request& request) {
  const Arguments& arguments = request.arguments;
  request.options.name = arguments.name.empty() ? ModelNameFor(arguments.output) : arguments.name;
  if (IsValidModelName(request.options.name)) return llvm::Error::success();
  return llvm::createStringError(
      "--name '" + arguments.name +
      "' must be a C identifier that starts with a letter, and no prefix of the C library's");
}

llvm::Error ChooseWeightsFile(Request& request) {
  const llvm::StringRef path = request.arguments.weights;
  if (path.empty()) return llvm::Error::success();
  if (path == "-" || path.ends_with("/") || AreSameFile(path, request.arguments.output) ||
      AreSameFile(path, request.header_path)) {
    return llvm::createStringError("--weights '" + path + "' must name a file of its own");
  }
  for (const ModelSource& model : request.load.models) {
    if (!IsDataOf(path, model.path)) continue;
    return llvm::createStringError("--weights '" + path + "' would overwrite a file that '" +
                                   model.path + "' refers to");
  }
  request.options.weights_file = llvm::sys::path::filename(path);
  return llvm::Error::success();
}

llvm::Error CheckInputsSurvive(const Request& request) {
  std::vector<std::string> inputs = request.arguments.inputs;
  inputs.push_back(request.arguments.config);
  for (const ModelSource& model : request.load.models) inputs.push_back(model.path);
  for (const Bindings::Constant& constant : request.load.bindings.constants) {
    inputs.emplace_back(constant.path);
  }
  for (const GradientOptions::Override& gradient : request.load.bindings.gradients.overrides) {
    inputs.emplace_back(gradient.path);
  }
  llvm::append_range(inputs, request.arguments.ops);
  llvm::append_range(inputs, request.arguments.kernels);
  return CheckNoneIsOverwritten(inputs, {request.arguments.output, request.header_path,
                                         request.arguments.weights, request.arguments.report});
}

}  // namespace

llvm::Error ChooseOutputs(Request& request) {
  if (llvm::Error error = ChooseProduct(request)) return error;
  if (llvm::Error error = ChooseName(request)) return error;
  return ChooseWeightsFile(request);
}

llvm::Error CheckFilesDiffer(const Request& request) {
  const Arguments& arguments = request.arguments;
  const auto is_report = [&](llvm::StringRef path) {
    return !path.empty() && !arguments.report.empty() && AreSameFile(path, arguments.report);
  };
  if (arguments.report == "-" || is_report(arguments.output) || is_report(request.header_path) ||
      is_report(arguments.weights)) {
    return llvm::createStringError("--report must name a file of its own");
  }
  return CheckInputsSurvive(request);
}

}  // namespace graphcc
