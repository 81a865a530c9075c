#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// Keeps the two products of each attention from being lowered, and cheapens its scaling.
mlir::LogicalResult ReserveAttention(mlir::ModuleOp module);

mlir::LogicalResult FuseAttention(mlir::ModuleOp module);

}  // namespace graphcc::gpu
