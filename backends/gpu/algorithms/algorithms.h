// The emitters for indexing, sorting, transforms and running totals.

#pragma once

#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

void EmitHero(Kernel& kernel, hlo::AccumulateOp op);
void EmitHero(Kernel& kernel, hlo::DftOp op);
void EmitHero(Kernel& kernel, hlo::ExchangeOp op);
void EmitHero(Kernel& kernel, hlo::RestoreTiesOp op);
void EmitHero(Kernel& kernel, hlo::ScatterOp op);
void EmitHero(Kernel& kernel, hlo::SortOp op);

}  // namespace graphcc::gpu
