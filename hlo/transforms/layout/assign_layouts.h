#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Leaves pairs of transposes that undo each other, for Simplify to remove.
mlir::LogicalResult AssignLayouts(mlir::ModuleOp module);

}  // namespace graphcc::hlo
