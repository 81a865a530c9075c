#pragma once

#include "compiler/compile.h"
#include "llvm/Target/TargetMachine.h"
#include "tests/random_graphs/graph.h"

namespace graphcc::random_graphs {

struct Target {
  llvm::TargetMachine* machine;  // For a GPU, that of the host.
  Backend backend;
};

struct Verdict {
  bool passed;
  double seconds;  // Of processor time.
};

// Compiles `graph` to an object, runs that on guarded buffers, and compares every bit of its
// results with the interpreter's. This happens in a child process, so a crash or an endless loop is
// just another failure. Unless `quiet`, the cause of a failure goes to standard error.
// Code that the host cannot run is only compiled.
Verdict Check(const Graph& graph, const Target& target, bool quiet = false);

}  // namespace graphcc::random_graphs
