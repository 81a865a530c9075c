// The instructions by which threads know and meet each other. NVVM's headers are slow to compile,
// so emitters reach them through these.

#pragma once

#include <cstdint>

#include "backends/common/kernel/kernel_builder.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::gpu {

void LoadKernelDialects(mlir::MLIRContext& context);

// Both are i64.
mlir::Value ThreadNumber(codegen::KernelBuilder& b);
mlir::Value BlockNumber(codegen::KernelBuilder& b);

// Marks `function` as a kernel, and bounds those two numbers in it. A multiprocessor is to have
// registers for `resident_blocks` blocks.
void DeclareKernel(mlir::LLVM::LLVMFuncOp function, int64_t blocks, int64_t threads,
                   int64_t resident_blocks);

// Every thread of the block must reach this.
void Barrier(codegen::KernelBuilder& b);

// The rest must be reached by the lanes whose bits are set in the i32 `lanes`, or else by all.
void WarpBarrier(codegen::KernelBuilder& b, mlir::Value lanes = nullptr);

// Gives the `value` of another lane of the warp: a scalar or a vector, of any type.
enum class Shuffle : uint8_t {
  kXor,   // Lane ^ amount.
  kUp,    // Lane - amount. The first lanes get their own.
  kFrom,  // Lane `amount`.
};
mlir::Value Exchange(codegen::KernelBuilder& b, mlir::Value value, Shuffle shuffle,
                     const hlo::Index& amount, mlir::Value lanes = nullptr);

}  // namespace graphcc::gpu
