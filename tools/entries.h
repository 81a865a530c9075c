// The entries that a command line asks for: one for each model, and for each combination of the
// sizes that --dim lists for it.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/session.h"
#include "tools/request.h"

namespace graphcc {

struct LoadedEntry {
  // Passes `result` on, and says where a failure was.
  mlir::LogicalResult Blame(mlir::LogicalResult result) const;

  std::unique_ptr<Session> session;
  std::string name;  // Empty for the only entry, unless the user named it.
  std::string path;
  Bindings bindings;  // Those that concern it. They have been applied.
  Model model;
};

mlir::FailureOr<std::vector<LoadedEntry>> LoadEntries(const Request& request);

}  // namespace graphcc
