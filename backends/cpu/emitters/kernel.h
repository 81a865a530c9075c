// What every CPU emitter works with: one fusion's buffers, its tasks, and loops over vectors.

#pragma once

#include <cstdint>
#include <vector>

#include "backends/common/kernel/fusion_kernel.h"
#include "backends/common/kernel/rows.h"
#include "backends/cpu/target.h"
#include "hlo/analysis/accesses.h"
#include "hlo/analysis/index.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::cpu {

using codegen::AccessesAlong;
using codegen::AccessesAt;
using codegen::ChooseRows;
using codegen::Rows;

class Kernel : public codegen::FusionKernel {
 public:
  // `parameters` are those of a KernelFunction.
  Kernel(codegen::KernelBuilder& builder, const Target& target, hlo::FusionOp fusion,
         mlir::ValueRange parameters);

  const Target& target() const { return target_; }
  int64_t task_count() const { return task_count_; }
  int64_t scratch_bytes() const { return scratch_bytes_; }

  // How many of the fusion's widest elements fill a register.
  int64_t lanes() const { return lanes_; }

  // A pointer to memory that is the worker's own, aligned to 64 bytes. A task finds nothing in it.
  mlir::Value AllocateScratch(int64_t bytes);
  codegen::Buffer AllocateScratch(mlir::Type element, int64_t size) {
    return {AllocateScratch(size * element.getIntOrFloatBitWidth() / 8), element, size};
  }

  // Adds a task for each position in `shape`. Tasks must not depend on each other.
  void ForTasks(llvm::ArrayRef<int64_t> shape,
                llvm::function_ref<void(const hlo::Coordinates&)> body);

  // Adds `count` tasks, for a body that does all those from `first` to before `end` together.
  void ForTaskRange(int64_t count,
                    llvm::function_ref<void(const hlo::Index& first, const hlo::Index& end)> body);

  // Adds a task for each block of the kernel's row group, and walks the rows of the block.
  void ForGroupRows(llvm::function_ref<void(const hlo::Index& row)> body);

  // Cuts `length` into steps of `step`, and those into blocks of `block_steps`, and walks one
  // block. The last step may be shorter, and gets code of its own.
  void ForSteps(const hlo::Index& block, int64_t block_steps, int64_t length, int64_t step,
                llvm::function_ref<void(const hlo::Index& start, int64_t size)> body);

  // The same, with all steps in one block.
  void ForRow(int64_t length, int64_t step,
              llvm::function_ref<void(const hlo::Index& start, int64_t size)> body) {
    ForSteps(0, length, length, step, body);
  }

  // Covers `rows` with vectors of at most `lanes`, in tasks. `work` is the number of elements that
  // are read for each position. In a row group, the tasks are the group's blocks.
  void ForEachVector(const Rows& rows, int64_t lanes, int64_t work,
                     llvm::function_ref<void(const hlo::Coordinates&)> body);

 private:
  // Gives the range of the new tasks that this call is to do.
  std::pair<mlir::Value, mlir::Value> AddTasks(int64_t count);
  void ForEachVectorOfBlocks(hlo::RowBlocksAttr blocks, Rows rows, int64_t lanes,
                             llvm::function_ref<void(const hlo::Coordinates&)> body);

  const Target& target_;
  mlir::Value scratch_;
  mlir::Value first_task_;
  mlir::Value end_task_;
  int64_t lanes_;
  int64_t task_count_ = 0;
  int64_t scratch_bytes_ = 0;
};

}  // namespace graphcc::cpu
