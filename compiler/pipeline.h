// The order of the passes.

#pragma once

#include "backends/cpu/target.h"
#include "backends/gpu/target.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// In every stage, `verify` checks the module after each pass.

// Reduces a model as imported to one function of core ops, for the interpreter and every backend.
mlir::LogicalResult ExpandToCore(mlir::ModuleOp module, bool verify, bool for_gpu = false);

// Simplifies a model of core ops.
mlir::LogicalResult OptimizeHlo(mlir::ModuleOp module, bool verify);

// Decides the kernels, their order and their buffers. The result is ready for cpu::EmitProgram.
mlir::LogicalResult PlanForCpu(mlir::ModuleOp module, const cpu::Target& target,
                               bool direct_convolution, bool shares_weights, bool verify);

// The same for gpu::EmitProgram.
mlir::LogicalResult PlanForGpu(mlir::ModuleOp module, const gpu::Target& target, bool verify);

}  // namespace graphcc
