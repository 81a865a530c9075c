#include "tools/model_arguments.h"

#include "compiler/interface/names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace graphcc {
namespace {

namespace fs = llvm::sys::fs;

// A file such as lr=0.1.onnx stays a file.
ModelArgument Split(llvm::StringRef text, bool needs_name) {
  const auto [name, path] = text.split('=');
  const bool is_word =
      !name.empty() && llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (is_word && !path.empty() && !fs::exists(text)) return {name.str(), path.str(), ""};
  return {needs_name ? ModelNameFor(text.rtrim('/')) : "", text.str(), ""};
}

llvm::Error CheckNames(llvm::ArrayRef<ModelArgument> models) {
  llvm::StringSet<> names;
  for (const ModelArgument& model : models) {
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
void UnifyPaths(llvm::MutableArrayRef<ModelArgument> models) {
  for (auto [i, model] : llvm::enumerate(models)) {
    for (const ModelArgument& earlier : models.take_front(i)) {
      if (fs::equivalent(earlier.path, model.path)) model.path = earlier.path;
    }
  }
}

llvm::Error AssignSignatures(llvm::ArrayRef<std::string> flags,
                             llvm::MutableArrayRef<ModelArgument> models) {
  std::string common;
  for (std::string key : flags) {
    const std::optional<size_t> owner = TakeModelPrefix(models, key);
    std::string& signature = owner ? models[*owner].signature : common;
    if (!signature.empty())
      return llvm::createStringError("--signature is given twice for one model");
    signature = key;
  }
  for (ModelArgument& model : models) {
    if (model.signature.empty()) model.signature = common;
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<std::vector<ModelArgument>> ParseModels(const Arguments& arguments) {
  std::vector<ModelArgument> models;
  models.reserve(arguments.models.size());
  for (const std::string& text : arguments.models) {
    models.push_back(Split(text, /*needs_name=*/arguments.models.size() > 1));
  }
  UnifyPaths(models);
  if (llvm::Error error = CheckNames(models)) return error;
  if (llvm::Error error = AssignSignatures(arguments.signatures, models)) return error;
  return models;
}

std::optional<size_t> TakeModelPrefix(llvm::ArrayRef<ModelArgument> models, std::string& key) {
  for (auto [i, model] : llvm::enumerate(models)) {
    if (model.name.empty() || !key.starts_with(model.name + ":")) continue;
    key.erase(0, model.name.size() + 1);
    return i;
  }
  return std::nullopt;
}

}  // namespace graphcc
