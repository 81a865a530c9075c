#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

// Rewrites many tiny products as a multiply and a sum.
mlir::LogicalResult ExpandThinDots(mlir::ModuleOp module);

}  // namespace graphcc::hlo
