// What the steps of a plan are called, in profiles and reports.

#pragma once

#include <string>

#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

// The op that the kernel is known by: of those in a group of kernels, the first hero.
mlir::Operation* MainOp(hlo::FusionOp fusion);

// "reduce f32[8,512] -> f32[8] (3 ops)"
std::string DescribeStep(hlo::FusionOp fusion);
std::string DescribeStep(hlo::CopyOp copy);
std::string DescribeStep(hlo::CustomCallOp call);

}  // namespace graphcc::codegen
