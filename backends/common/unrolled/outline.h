#pragma once

#include "backends/common/unrolled/unroll_plan.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::codegen {

// Marks the dots that OutlineSmallOps will take, so that they are not prepared for another kernel.
mlir::LogicalResult ReserveSmallDots(mlir::ModuleOp module, const UnrollLimits& limits);

// Moves runs of ops on small tensors, and small loops, into unrolled fusions. This includes every
// `dot_general` that is left.
mlir::LogicalResult OutlineSmallOps(mlir::ModuleOp module, const UnrollLimits& limits);

}  // namespace graphcc::codegen
