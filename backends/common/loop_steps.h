// How many steps a loop takes, for those who count work.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/ir/ops.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::codegen {

// Records the counts before fusion hides the counters. They go into the loops' locations, where
// they cannot change the code.
mlir::LogicalResult NoteLoopSteps(mlir::ModuleOp module);

// Nothing unless the loop counts from one constant to another.
std::optional<int64_t> LoopSteps(hlo::WhileOp loop);

}  // namespace graphcc::codegen
