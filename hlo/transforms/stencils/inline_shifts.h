#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

mlir::LogicalResult InlineShifts(mlir::ModuleOp module);

}  // namespace graphcc::hlo
