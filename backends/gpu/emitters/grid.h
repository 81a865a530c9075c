// The threads of one kernel, and their shared memory.

#pragma once

#include <cstdint>
#include <optional>

#include "backends/common/kernel/kernel_builder.h"
#include "backends/gpu/program.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::gpu {

class Grid {
 public:
  // `builder` points into `function` while the grid is in use.
  Grid(codegen::KernelBuilder& builder, mlir::LLVM::LLVMFuncOp function)
      : b_(builder), function_(function) {}

  codegen::KernelBuilder& builder() { return b_; }
  int64_t threads() const { return threads_; }

  // Call this before anything else. `resident_blocks` caps the registers, so that a multiprocessor
  // can hold so many blocks.
  void SetThreads(int64_t threads, int64_t resident_blocks = 0) {
    threads_ = threads;
    resident_blocks_ = resident_blocks;
  }

  // This thread's number in its block.
  hlo::Index Thread();

  // Adds a block for each position in `shape`. All its threads run `body`, and so may meet there.
  void ForBlocks(llvm::ArrayRef<int64_t> shape,
                 llvm::function_ref<void(const hlo::Coordinates&)> body);

  // Adds a thread for each position in `shape`. Neighbouring threads get neighbouring positions.
  void ForThreads(llvm::ArrayRef<int64_t> shape,
                  llvm::function_ref<void(const hlo::Coordinates&)> body);

  // Runs `body` if `index` is below `size`, and hands it the index with that range.
  void IfBelow(const hlo::Index& index, int64_t size,
               llvm::function_ref<void(const hlo::Index&)> body);

  // Shares the indices below `count` out, one to each thread of the block in turn.
  void ForEach(int64_t count, llvm::function_ref<void(const hlo::Index&)> body);

  // Has the kernel launched `count` times, and gives the number of this launch. Each sees all that
  // the earlier ones wrote.
  hlo::Index InPhases(int32_t count);

  // Memory for the block, aligned to 128 bytes.
  codegen::Buffer AllocateShared(mlir::Type element, int64_t size);
  // A buffer for the type of each of `scalars`.
  llvm::SmallVector<codegen::Buffer> AllocateSharedFor(mlir::ValueRange scalars, int64_t size);
  int64_t shared_bytes() const { return shared_bytes_; }

  KernelFunction Finish();

 private:
  codegen::KernelBuilder& b_;
  mlir::LLVM::LLVMFuncOp function_;
  int64_t threads_ = 256;
  int64_t resident_blocks_ = 0;
  int64_t blocks_ = 0;
  int64_t shared_bytes_ = 0;
  int32_t phases_ = 1;
  std::optional<hlo::Index> thread_;
};

}  // namespace graphcc::gpu
