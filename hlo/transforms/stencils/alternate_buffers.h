#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Takes two steps of a stencil in each iteration, so that no grid is copied.
mlir::LogicalResult AlternateBuffers(mlir::ModuleOp module);

}  // namespace graphcc::hlo
