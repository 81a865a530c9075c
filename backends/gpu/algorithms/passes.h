#pragma once

#include "backends/gpu/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// Runs before hlo-expand-sorts, as it makes sorts.
mlir::LogicalResult OrderScatters(mlir::ModuleOp module, const Target& target);

mlir::LogicalResult JoinExchanges(mlir::ModuleOp module);

}  // namespace graphcc::gpu
