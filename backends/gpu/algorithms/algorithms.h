// The emitters for indexing, sorting, transforms and running totals.

#pragma once

#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

void EmitAlgorithm(Kernel& kernel, hlo::AccumulateOp op);
void EmitAlgorithm(Kernel& kernel, hlo::DftOp op);
void EmitAlgorithm(Kernel& kernel, hlo::ExchangeOp op);
void EmitAlgorithm(Kernel& kernel, hlo::RestoreTiesOp op);
void EmitAlgorithm(Kernel& kernel, hlo::ScatterOp op);
void EmitAlgorithm(Kernel& kernel, hlo::SortOp op);

}  // namespace graphcc::gpu
