// The models, each as PATH or NAME=PATH, and the sizes of their open dimensions.

#include <optional>

#include "compiler/interface/names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "tools/request_steps.h"

namespace graphcc {
namespace {

namespace fs = llvm::sys::fs;

// A file such as lr=0.1.onnx stays a file.
ModelSource Split(llvm::StringRef text, bool needs_name) {
  const auto [name, path] = text.split('=');
  const bool is_word =
      !name.empty() && llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (is_word && !path.empty() && !fs::exists(text)) return {name.str(), path.str(), ""};
  return {needs_name ? ModelNameFor(text.rtrim('/')) : "", text.str(), ""};
}

llvm::Error CheckNames(llvm::ArrayRef<ModelSource> models) {
  llvm::StringSet<> names;
  for (const ModelSource& model : models) {
    if (!model.name.empty() && !IsValidEntryName(model.name)) {
      return llvm::createStringError(
          "an entry cannot be called '" + model.name +
          "': its name must start with a letter, and not clash with the header's other names");
    }
    if (!names.insert(model.name).second) {
      return llvm::createStringError("two models are called '" + model.name +
                                     "'; write each as NAME=PATH");
    }
  }
  return llvm::Error::success();
}

// Entries share their state if their paths are equal, so one file must have one spelling.
void UnifyPaths(llvm::MutableArrayRef<ModelSource> models) {
  for (auto [i, model] : llvm::enumerate(models)) {
    for (const ModelSource& earlier : models.take_front(i)) {
      if (fs::equivalent(earlier.path, model.path)) model.path = earlier.path;
    }
  }
}

llvm::Error AssignSignatures(llvm::ArrayRef<std::string> flags,
                             llvm::MutableArrayRef<ModelSource> models) {
  std::string common;
  for (std::string key : flags) {
    const std::optional<size_t> owner = TakeModelPrefix(models, key);
    std::string& signature = owner ? models[*owner].signature : common;
    if (!signature.empty())
      return llvm::createStringError("--signature is given twice for one model");
    signature = key;
  }
  for (ModelSource& model : models) {
    if (model.signature.empty()) model.signature = common;
  }
  return llvm::Error::success();
}

std::optional<int64_t> ParseSize(llvm::StringRef text) {
  int64_t size = 0;
  if (!llvm::to_integer(text, size, 10) || size < 0) return std::nullopt;
  return size;
}

llvm::Error ChooseShapes(Request& request) {
  for (llvm::StringRef flag : request.arguments.shapes) {
    auto [input, sizes] = flag.rsplit('=');
    Bindings::Shape& shape = request.load.bindings.shapes.emplace_back(input.str());
    if (sizes == "scalar") continue;
    for (llvm::StringRef text : llvm::split(sizes, 'x')) {
      std::optional<int64_t> size = ParseSize(text);
      if (!size) return llvm::createStringError("--shape '" + flag + "' needs sizes such as 1x3x8");
      shape.sizes.push_back(*size);
    }
  }
  return llvm::Error::success();
}

llvm::Error ChooseDimensions(Request& request) {
  llvm::StringSet<> names;
  for (llvm::StringRef flag : request.arguments.dimensions) {
    auto [name, list] = flag.split('=');
    if (!names.insert(name).second)
      return llvm::createStringError("--dim gives '" + name + "' twice");
    std::vector<int64_t>& sizes = request.load.dimensions.emplace_back(name.str()).sizes;
    for (llvm::StringRef text : llvm::split(list, ',')) {
      std::optional<int64_t> size = ParseSize(text);
      if (!size || llvm::is_contained(sizes, *size)) {
        return llvm::createStringError("--dim '" + flag +
                                       "' needs one size, such as 8, or a list of different ones");
      }
      sizes.push_back(*size);
    }
    if (sizes.size() > 1 && llvm::any_of(request.load.models, [](const ModelSource& model) {
          return model.path == "-";
        })) {
      return llvm::createStringError("--dim '" + flag +
                                     "' needs the model in a file, to read it for each size");
    }
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Error ChooseModels(Request& request) {
  const Arguments& arguments = request.arguments;
  std::vector<ModelSource>& models = request.load.models;
  for (const std::string& text : arguments.models) {
    models.push_back(Split(text, /*needs_name=*/arguments.models.size() > 1));
  }
  UnifyPaths(models);
  if (llvm::Error error = CheckNames(models)) return error;
  return AssignSignatures(arguments.signatures, models);
}

llvm::Error ChooseSizes(Request& request) {
  if (llvm::Error error = ChooseShapes(request)) return error;
  return ChooseDimensions(request);
}

}  // namespace graphcc
