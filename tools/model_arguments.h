// The models on a command line, each as PATH or NAME=PATH.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "tools/arguments.h"

namespace graphcc {

struct ModelArgument {
  std::string name;  // Empty for the only model, unless the user named it.
  std::string path;
  std::string signature;  // Of a SavedModel.
};

llvm::Expected<std::vector<ModelArgument>> ParseModels(const Arguments& arguments);

// If `key` starts with a model's name and a colon, this removes those and tells which model it is.
std::optional<size_t> TakeModelPrefix(llvm::ArrayRef<ModelArgument> models, std::string& key);

}  // namespace graphcc
