// Neighbouring threads that work on one thing together: a part of a warp, a warp, or a whole block.

#pragma once

#include <cstdint>

#include "backends/gpu/emitters/grid.h"

namespace graphcc::gpu {

class Team {
 public:
  // Adds `count` teams of `size` threads, a power of two, and has each run `body`. Each may
  // allocate `shared_bytes`. This sets the grid's threads.
  static void ForTeams(Grid& grid, int64_t count, int64_t size, int64_t shared_bytes,
                       llvm::function_ref<void(Team&, const hlo::Index& number)> body);

  Grid& grid() const { return grid_; }
  int64_t size() const { return size_; }
  hlo::Index Member() const { return grid_.Thread() % size_; }

  // This thread's part of the team, when that is cut into parts of `size`. If a part is smaller
  // than the team, it is at most a warp. Parts that are `in_step` all make the same calls, which is
  // faster.
  Team Part(int64_t size, bool in_step) const { return {grid_, size, in_step ? in_step_ : size}; }

  // Waits for all members, and makes what they have written visible to each other.
  void Meet() const;

  // Shares the indices below `count` out, one to each member in turn.
  void ForEach(int64_t count, llvm::function_ref<void(const hlo::Index&)> body) const;

  // Only the first member runs `body`.
  void Once(llvm::function_ref<void()> body) const;

  // Shared memory of the team's own.
  mlir::Value Allocate(int64_t bytes) const;

  // Combines the members' scalars, in their order. Only the first member gets the total.
  using CombineFn = llvm::function_ref<codegen::Values(mlir::ValueRange, mlir::ValueRange)>;
  codegen::Values Reduce(codegen::Values values, CombineFn combine) const;

 private:
  Team(Grid& grid, int64_t size, int64_t in_step) : grid_(grid), size_(size), in_step_(in_step) {}

  mlir::Value LaneMask() const;
  codegen::Values ReduceInWarp(codegen::Values values, int64_t count, CombineFn combine) const;

  Grid& grid_;
  int64_t size_;
  int64_t in_step_;  // So many neighbouring threads shuffle and meet at once.
};

}  // namespace graphcc::gpu
