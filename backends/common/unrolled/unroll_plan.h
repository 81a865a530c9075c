// Decides which ops are small enough to be unrolled, and which of them share a kernel.

#pragma once

#include <cstdint>
#include <vector>

#include "hlo/ir/ops.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::codegen {

// Sizes of code are estimates, in instructions.
struct UnrollLimits {
  int64_t vector_bytes;
  int64_t tensor_elements;  // Of a tensor that is not in memory.
  int64_t op_size;
  // An element-wise op that is larger, and not in a small loop, is better as a loop of its own.
  int64_t lone_op_size;
  int64_t kernel_size;
  int64_t program_size;
};

struct UnrolledGroup {
  std::vector<mlir::Operation*> ops;  // Of one block, in order. The kernel replaces the last.
  // If the group is one loop, the state that stays in memory.
  llvm::SmallVector<unsigned> in_place = {};
};

struct UnrollPlan {
  std::vector<UnrolledGroup> groups;
  llvm::DenseMap<mlir::Operation*, int64_t> unrolled_steps;  // Of loops.
};

// With `takes_all_dots`, each `dot_general` is in some group, whatever its size.
UnrollPlan PlanUnrolling(mlir::func::FuncOp function, const UnrollLimits& limits,
                         bool takes_all_dots);

// Whether a kernel makes its own copy of `op` where it needs the value, instead of reading it.
bool IsCopiedIntoKernels(mlir::Operation* op, const UnrollLimits& limits);

}  // namespace graphcc::codegen
