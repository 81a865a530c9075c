// What every CPU emitter works with: one fusion's buffers, its tasks, and loops over vectors.

#pragma once

#include <cstdint>
#include <vector>

#include "backends/common/kernel/element_emitter.h"
#include "backends/common/kernel/kernel_builder.h"
#include "backends/cpu/target.h"
#include "hlo/analysis/accesses.h"
#include "hlo/analysis/index.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::cpu {

// An iteration space whose last `merged` dimensions are walked as one row.
struct Rows {
  llvm::ArrayRef<int64_t> outer_shape() const { return shape.drop_back(merged); }
  int64_t length() const;
  hlo::Coordinates At(hlo::Coordinates outer, const hlo::Index& along) const;

  llvm::ArrayRef<int64_t> shape;
  size_t merged;
};

// What a kernel reads for one position of an iteration space.
using AccessesAt =
    llvm::function_ref<std::vector<hlo::Access>(const hlo::Coordinates&, hlo::Unknowns&)>;

// The longest rows along which every access advances evenly; failing that, the last dimension.
Rows ChooseRows(llvm::ArrayRef<int64_t> shape, AccessesAt accesses_at);

// The accesses for a vector that spans a whole row.
std::vector<hlo::Access> AccessesAlong(const Rows& rows, AccessesAt accesses_at);

class Kernel {
 public:
  // `parameters` are those of a KernelFunction.
  Kernel(codegen::KernelBuilder& builder, const Target& target, hlo::FusionOp fusion,
         mlir::ValueRange parameters);

  codegen::KernelBuilder& builder() { return builder_; }
  codegen::ElementEmitter& elements() { return elements_; }
  const Target& target() const { return target_; }
  hlo::FusionOp fusion() const { return fusion_; }
  int64_t task_count() const { return task_count_; }
  int64_t scratch_bytes() const { return scratch_bytes_; }

  // How many of the fusion's widest elements fill a register.
  int64_t lanes() const { return lanes_; }

  codegen::Buffer Result(unsigned number);

  // A pointer to memory that is the worker's own, aligned to 64 bytes. A task finds nothing in it.
  mlir::Value AllocateScratch(int64_t bytes);

  // The elements of all results at `offset`, in register form.
  codegen::Values LoadResults(const hlo::Index& offset);
  void StoreResults(const hlo::Index& offset, mlir::ValueRange elements);

  // Computes and stores the results that follow from the hero's element at `offset`.
  void EmitResults(const hlo::Index& offset);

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

  codegen::KernelBuilder& builder_;
  const Target& target_;
  hlo::FusionOp fusion_;
  mlir::ValueRange outputs_;
  mlir::Value scratch_;
  mlir::Value first_task_;
  mlir::Value end_task_;
  codegen::ElementEmitter elements_;
  int64_t lanes_;
  int64_t task_count_ = 0;
  int64_t scratch_bytes_ = 0;
};

}  // namespace graphcc::cpu
