// Decides which ops share a kernel.

#pragma once

#include <cstdint>
#include <vector>

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Operation.h"

namespace graphcc::codegen {

// Where a backend stops gaining from fusion.
struct FusionLimits {
  // Also bounds the depth to which the element emitter recurses.
  int64_t ops_per_fusion;
  // Divisions and remainders in the coordinates of one read.
  int64_t index_complexity;
  // Kernels that may each repeat one piece of scalar integer arithmetic.
  int64_t scalar_copies;
  // Each is one more stream of memory for the kernel to write.
  int64_t side_results;
  // A larger right operand of a product would leave the caches between packing and use.
  int64_t stored_panel_bytes;
  // Whether a product copies tiles of both its operands, in whatever order they lie.
  bool copies_tiles = false;
  // Whether converting an element to a wider type at each read beats storing it so.
  bool repeats_widening = false;
  // Up to this many elements, comparing them at each read beats one more kernel.
  int64_t repeated_comparisons = 0;
};

// One kernel.
struct FusionGroup {
  mlir::Operation* root() const { return ops.front(); }

  std::vector<mlir::Operation*> ops;  // Users before producers.
  std::vector<mlir::Value> side_results;
};

// Users come before producers here too. An op may be in several groups, but is stored by at most
// one. Fails with a message if `function` holds an op that no kernel can compute.
mlir::FailureOr<std::vector<FusionGroup>> PlanFusions(mlir::func::FuncOp function,
                                                      const FusionLimits& limits);

}  // namespace graphcc::codegen
