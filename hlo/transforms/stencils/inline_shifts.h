#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Rewrites the rolls, halos and updates of a stencil as pads, which fuse.
mlir::LogicalResult InlineShifts(mlir::ModuleOp module);

}  // namespace graphcc::hlo
