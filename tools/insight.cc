#include "tools/insight.h"

namespace graphcc {

Insight::Insight(Request& request) : request_(request), dump_(request.arguments.dump_to) {
  const Arguments& arguments = request.arguments;
  Observers& observers = request.options.observers;
  observers.starting = [this](llvm::StringRef activity) { progress_.Show(activity); };
  if (!arguments.dump_to.empty()) {
    observers.after_pass = [this](llvm::StringRef pass, mlir::ModuleOp module) {
      return dump_.Write(pass, module);
    };
  }
  if (WantsFacts()) inspection_.Watch(observers, /*describes_plans=*/!arguments.report.empty());
  request.load.errors = &progress_;
  request.load.listener = [this](mlir::Diagnostic& diagnostic) {
    inspection_.NoteDiagnostic(diagnostic);
  };
}

bool Insight::WantsFacts() const {
  return request_.arguments.command == "inspect" || !request_.arguments.report.empty();
}

mlir::LogicalResult Insight::NoteReady(size_t index, const LoadedEntry& entry) {
  if (WantsFacts()) inspection_.NoteModel(index, entry.name, entry.path, entry.model);
  if (request_.arguments.dump_to.empty()) return mlir::success();
  return dump_.Write(entry.name.empty() ? "input" : "input-" + entry.name, *entry.model.module);
}

}  // namespace graphcc
