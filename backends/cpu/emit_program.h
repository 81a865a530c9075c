#pragma once

#include "backends/common/program.h"
#include "backends/cpu/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

struct EmitOptions {
  bool profile = false;  // Count the time and the calls of each step.
};

// Emits the function @main of a module whose buffers have been assigned.
codegen::Program EmitProgram(mlir::ModuleOp planned, const Target& target,
                             const EmitOptions& options);

}  // namespace graphcc::cpu
