// How much work a kernel, or a whole graph, is.

#pragma once

#include <cstdint>

#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

struct Cost {
  double flops = 0;   // Arithmetic on elements of any type. A multiply-add is two, and exp is one.
  double bytes = 0;   // Of the operands that are read and the results that are written.
  double cycles = 0;  // On one core, with the data in cache. It is good to a factor of a few.
};

// `vector_bytes` matters only to the cycles.
Cost EstimateCost(hlo::FusionOp fusion, int64_t vector_bytes = 1);
Cost EstimateCost(hlo::CopyOp copy);

// Of ops that are not fused. A choice counts as its costliest branch, and a loop of unknown length
// as one step.
double CountFlops(mlir::Region& region);

}  // namespace graphcc::codegen
