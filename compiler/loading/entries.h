// The entries of an object: one for each model, and for each combination of the sizes that --dim
// lists for it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/loading/session.h"

namespace graphcc {

namespace custom_ops {
class Library;
}  // namespace custom_ops

struct ModelSource {
  std::string name;  // Empty for the only model, unless the user named it.
  std::string path;
  std::string signature;  // Of a SavedModel.
};

struct DimensionSizes {
  std::string name;
  std::vector<int64_t> sizes;
};

struct LoadOptions {
  std::vector<ModelSource> models;
  std::vector<DimensionSizes> dimensions;
  Bindings bindings;  // Of all the models, and without `dimensions`.
  std::shared_ptr<const custom_ops::Library> ops;
  llvm::raw_ostream* errors = &llvm::errs();
  DiagnosticListener listener;
};

struct LoadedEntry {
  // Passes `result` on, and says where a failure was.
  mlir::LogicalResult Blame(mlir::LogicalResult result) const;

  std::unique_ptr<Session> session;
  std::string name;  // Empty for the only entry, unless the user named it.
  std::string path;
  Bindings bindings;  // Those that concern it. They have been applied.
  Model model;
};

mlir::FailureOr<std::vector<LoadedEntry>> LoadEntries(const LoadOptions& options);

// If `key` starts with a model's name and a colon, this removes those and tells which model it is.
std::optional<size_t> TakeModelPrefix(llvm::ArrayRef<ModelSource> models, std::string& key);

}  // namespace graphcc
