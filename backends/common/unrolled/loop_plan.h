// What the planner of unrolled kernels needs to know about a loop, and what it tells the emitter.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/analysis/counters.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/DenseSet.h"

namespace graphcc::codegen {

// Whether state `number` can stay in one buffer: the loop only slices it and updates parts of it,
// and nothing reads a version after it was updated. If so, adds all its versions to `versions`.
bool CanUpdateInPlace(hlo::WhileOp loop, unsigned number, llvm::DenseSet<mlir::Value>& versions);

// Whether knowing the counter would resolve a mask, or an index into a tensor that is not in
// memory.
bool GainsFromUnrolling(const hlo::Counter& counter,
                        llvm::function_ref<bool(mlir::Value)> is_in_memory);

// Marks a loop whose body is to be repeated, instead of run as a loop.
void SetUnrolledSteps(hlo::WhileOp loop, int64_t steps);
std::optional<int64_t> UnrolledSteps(hlo::WhileOp loop);

}  // namespace graphcc::codegen
