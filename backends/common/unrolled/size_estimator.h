// Estimates the code for unrolled ops, and decides on the way which of their loops are unrolled
// too.

#pragma once

#include <cstdint>

#include "backends/common/unrolled/unroll_plan.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace graphcc::codegen {

// Whether `value` is a tensor of real elements, and has some.
bool IsPlainTensor(mlir::Value value);

class SizeEstimator {
 public:
  explicit SizeEstimator(const UnrollLimits& limits) : limits_(limits) {}

  // In instructions, or more than any limit if `op` cannot be unrolled.
  int64_t SizeOf(mlir::Operation* op);
  // As a loop that is a kernel of its own, and so can leave the state `in_place` in memory.
  int64_t SizeOfKernel(hlo::WhileOp loop, llvm::SmallVector<unsigned>& in_place);

  // Whether an outermost loop should vanish into the code around it.
  bool ShouldUnroll(hlo::WhileOp loop);

  int64_t CountVectors(mlir::Value value) const;

  // The loops whose latest estimate repeats the body.
  const llvm::DenseMap<mlir::Operation*, int64_t>& unrolled_steps() const {
    return unrolled_steps_;
  }

 private:
  bool Fits(mlir::Value value) const;
  int64_t SizeOfRegions(mlir::Operation* op);
  int64_t SizeOfLoop(hlo::WhileOp loop);
  int64_t SizeOfComputation(mlir::Operation* op) const;

  const UnrollLimits& limits_;
  llvm::DenseMap<mlir::Operation*, int64_t> unrolled_steps_;
  llvm::DenseSet<mlir::Value> in_memory_;
};

}  // namespace graphcc::codegen
