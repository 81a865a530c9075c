#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::hlo {

// Replaces ops on constants with their results, where those are cheap to compute and to store.
// Removes the constants that this leaves unused and frees their blobs.
mlir::LogicalResult FoldConstants(mlir::ModuleOp module);

// The same, but weights stay narrow in memory, for kernels that widen them as they read.
mlir::LogicalResult FoldConstantsWithoutWidening(mlir::ModuleOp module);

}  // namespace graphcc::hlo
