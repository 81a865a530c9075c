#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LogicalResult.h"

namespace graphcc::hlo {

mlir::LogicalResult FoldScales(mlir::ModuleOp module);

}  // namespace graphcc::hlo
