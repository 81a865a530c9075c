// Turns fusions into functions. Identical fusions share one.

#pragma once

#include <cstdint>
#include <map>

#include "backends/common/kernel/distinct_fusions.h"
#include "backends/cpu/target.h"
#include "hlo/ir/plan_ops.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

// void(operands..., results..., void* scratch, int64_t first_task, int64_t end_task)
//
// Tasks may run in any order, or at once. They depend only on shapes, and so do the results.
struct KernelFunction {
  mlir::LLVM::LLVMFuncOp function;
  int64_t task_count;
  int64_t scratch_bytes;  // For each worker; a multiple of 64.
};

class KernelLibrary {
 public:
  KernelLibrary(mlir::ModuleOp module, const Target& target) : module_(module), target_(target) {}

  KernelFunction For(hlo::FusionOp fusion);

 private:
  KernelFunction Emit(hlo::FusionOp fusion);

  mlir::ModuleOp module_;
  const Target& target_;
  int64_t emitted_ = 0;
  codegen::DistinctFusions distinct_;
  std::map<mlir::Operation*, KernelFunction> kernels_;
};

}  // namespace graphcc::cpu
