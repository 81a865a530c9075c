// Prepares kernels for the thread pool, which knows them only as a Work function and its pieces.

#pragma once

#include <cstdint>

#include "backends/common/kernel/kernel_builder.h"
#include "backends/cpu/emitters/kernel_library.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

int64_t CountCopyTasks(int64_t bytes);

class ParallelKernels {
 public:
  explicit ParallelKernels(mlir::ModuleOp module)
      : module_(module), b_(module.getLoc(), module.getContext()) {}

  // void(the kernel's pointers..., void* scratch, void* pool), which runs all of its tasks. Those
  // take about `cycles`. The pool may be null.
  mlir::LLVM::LLVMFuncOp Launcher(KernelFunction kernel, double cycles);

  // A kernel that copies from its first pointer to its second.
  KernelFunction Copy(int64_t bytes);

 private:
  mlir::LLVM::LLVMFuncOp Work(KernelFunction kernel, int64_t pieces);

  mlir::ModuleOp module_;
  codegen::KernelBuilder b_;
  llvm::DenseMap<mlir::Operation*, mlir::LLVM::LLVMFuncOp> launchers_;
  llvm::DenseMap<int64_t, KernelFunction> copies_;
  mlir::LLVM::LLVMFuncOp run_pieces_;
};

}  // namespace graphcc::cpu
