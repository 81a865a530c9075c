#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// Refuses ranks, tuples and attributes beyond the limits. The module need not be verified, since
// verifying is among the things that would take too long.
mlir::LogicalResult CheckTypeLimits(mlir::ModuleOp module);

}  // namespace graphcc
