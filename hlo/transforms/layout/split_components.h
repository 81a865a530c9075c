#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Computes formulas over pairs of points one coordinate at a time.
mlir::LogicalResult SplitComponents(mlir::ModuleOp module);

}  // namespace graphcc::hlo
