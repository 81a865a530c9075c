// What Loop and Scan have in common.

#pragma once

#include "compiler/frontends/onnx/lowering/site.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::onnx {

struct Iteration {
  mlir::Value trips;      // An i64 scalar: the most steps to take.
  mlir::Value condition;  // An i1 scalar: whether to take the first.
  Values state;
  size_t num_rows = 0;
  // Gives whether to go on, the next state, and then a row of each output that is stacked.
  llvm::function_ref<Lowered(mlir::Value index, mlir::ValueRange state)> step;
};

// Gives the last state, and then the stacked outputs. The result is a while loop if every step has
// the same shapes. Otherwise it is unrolled, for which the number of steps must be known.
Lowered Iterate(const Site& site, const Iteration& iteration);

}  // namespace graphcc::onnx
