#pragma once

#include <cstdint>

#include "backends/common/program.h"
#include "backends/common/weight_layout.h"
#include "backends/cpu/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

// Which of the kernels that have several tasks go through the thread pool.
enum class Parallelism : uint8_t { kNone, kWhereFaster, kEverywhere };

struct EmitOptions {
  bool profile = false;  // Count the time and the calls of each step.
  Parallelism parallelism = Parallelism::kNone;
};

// Emits the function @main of a module whose buffers have been assigned, and adds its
// constants to `weights`.
codegen::Program EmitProgram(mlir::ModuleOp planned, const Target& target,
                             const EmitOptions& options, codegen::WeightLayout& weights);

}  // namespace graphcc::cpu
