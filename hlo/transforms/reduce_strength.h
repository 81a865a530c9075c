#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Rewrites powers and quotients as products and roots, where those are nearly as accurate.
mlir::LogicalResult ReduceStrength(mlir::ModuleOp module);

}  // namespace graphcc::hlo
