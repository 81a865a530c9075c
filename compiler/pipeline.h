// The order of the passes.

#pragma once

#include "backends/cpu/target.h"
#include "backends/gpu/target.h"
#include "compiler/interface/interface.h"
#include "compiler/observers.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// What is done around each pass.
struct PassOptions {
  bool verify = false;
  Observers observers = {};
};

// Reduces a model as imported to one function of core ops, for the interpreter and every backend.
// The backend decides only the blocks in which matrices are factorised.
mlir::LogicalResult ExpandToCore(mlir::ModuleOp module, const PassOptions& options,
                                 Backend backend = Backend::kCpu);

// Simplifies a model of core ops.
mlir::LogicalResult OptimizeHlo(mlir::ModuleOp module, const PassOptions& options);

// Decides the kernels, their order and their buffers. The result is ready for cpu::EmitProgram.
mlir::LogicalResult PlanForCpu(mlir::ModuleOp module, const cpu::Target& target,
                               bool direct_convolution, bool shares_weights,
                               const PassOptions& options);

// The same for gpu::EmitProgram.
mlir::LogicalResult PlanForGpu(mlir::ModuleOp module, const gpu::Target& target,
                               const PassOptions& options);

}  // namespace graphcc
