// What a command shows of its work: progress, --dump-to, --report and the facts for `inspect`.

#pragma once

#include <cstddef>

#include "compiler/loading/entries.h"
#include "compiler/report/inspection.h"
#include "compiler/report/ir_dump.h"
#include "tools/progress.h"
#include "tools/request.h"

namespace graphcc {

class Insight {
 public:
  // Sets the request's observers, and where its diagnostics go. They refer to this.
  explicit Insight(Request& request);

  // For an entry as it is about to be compiled.
  mlir::LogicalResult NoteReady(size_t index, const LoadedEntry& entry);

  Progress& progress() { return progress_; }
  report::Inspection& inspection() { return inspection_; }

 private:
  bool WantsFacts() const;

  const Request& request_;
  Progress progress_;
  IrDump dump_;
  report::Inspection inspection_;
};

}  // namespace graphcc
