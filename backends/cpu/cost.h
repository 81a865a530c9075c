// How much work a kernel is.

#pragma once

#include "backends/cpu/target.h"
#include "hlo/ir/plan_ops.h"

namespace graphcc::cpu {

struct Cost {
  double flops = 0;   // Arithmetic on elements of any type. A multiply-add is two, and exp is one.
  double bytes = 0;   // Of the operands that are read and the results that are written.
  double cycles = 0;  // On one core, with the data in cache. It is good to a factor of a few.
};

Cost EstimateCost(hlo::FusionOp fusion, const Target& target);
Cost EstimateCost(hlo::CopyOp copy);

}  // namespace graphcc::cpu
