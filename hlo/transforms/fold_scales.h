#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Moves the constant factors around dots and convolutions into their weights, and merges biases.
mlir::LogicalResult FoldScales(mlir::ModuleOp module);

}  // namespace graphcc::hlo
