// Which ops a kernel can compute, and which stay outside all kernels.

#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::codegen {

bool IsControlFlow(mlir::Operation* op);
bool IsSplatConstant(mlir::Operation* op);

// Whether `op` stays as it is, and takes its operands from memory.
bool StaysUnfused(mlir::Operation* op);

// Fails with a message if `function` holds an op that no kernel can compute.
mlir::LogicalResult CheckFusible(mlir::func::FuncOp function);

}  // namespace graphcc::codegen
