#pragma once

#include <cstdint>
#include <optional>

#include "hlo/ir/ops.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// Notes on each counted loop how many steps it takes, before fusion hides its counter. The host
// then launches them all without waiting for the condition.
mlir::LogicalResult CountLoops(mlir::ModuleOp module);

std::optional<int64_t> KnownSteps(hlo::WhileOp loop);

}  // namespace graphcc::gpu
