// What `graphcc inspect` and a report tell of a model. It is gathered as the compiler goes, so a
// failure leaves all that was known by then.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/interface/interface.h"
#include "compiler/observers.h"
#include "llvm/Support/JSON.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc::report {

// How often each op appears in the model's text.
std::map<std::string, int64_t> CountOps(const Model& model);

// The arithmetic of one call.
struct Work {
  double flops = 0;
  int64_t open_loops = 0;  // Those of unknown length, which count as one step each.
};

class Inspection {
 public:
  // Replaces whatever was known of that entry.
  void NoteModel(size_t entry, llvm::StringRef name, llvm::StringRef path, const Model& model);
  void NoteDiagnostic(mlir::Diagnostic& diagnostic);
  void NoteInterface(const Interface& interface);

  // The entries' models must have been noted by the time that they are compiled.
  void Watch(Observers& observers, bool describes_plans);

  const std::optional<Work>& work(size_t entry) const { return entries_[entry].work; }

  // docs/cli.md lists the fields. Only a report's page has the plans.
  llvm::json::Object ToJson(bool with_plans) const;

 private:
  struct EntryFacts {
    llvm::json::Object model;
    std::optional<Work> work;
    std::optional<llvm::json::Object> plan;
  };

  std::vector<EntryFacts> entries_;
  llvm::json::Object compiled_;
  llvm::json::Array errors_;
  llvm::json::Array unsupported_ops_;
};

}  // namespace graphcc::report
