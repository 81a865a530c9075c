#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

mlir::LogicalResult ExpandThinDots(mlir::ModuleOp module);

}  // namespace graphcc::hlo
