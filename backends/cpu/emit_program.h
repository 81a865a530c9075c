#pragma once

#include <optional>

#include "backends/common/program.h"
#include "backends/common/weight_layout.h"
#include "backends/cpu/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

struct EmitOptions {
  bool profile = false;  // Count the time and the calls of each step.
  // A kernel is shared among threads if it is estimated to take this long. None is if it is empty.
  std::optional<double> min_parallel_cycles;
};

// Emits the function @main of a module whose buffers have been assigned, and adds its
// constants to `weights`.
codegen::Program EmitProgram(mlir::ModuleOp planned, const Target& target,
                             const EmitOptions& options, codegen::WeightLayout& weights);

}  // namespace graphcc::cpu
