// One emitter for each kind of hero. Each fills in the body of a kernel.

#pragma once

#include "backends/cpu/emitters/kernel.h"
#include "backends/cpu/emitters/kernel_library.h"
#include "hlo/ir/plan_ops.h"

namespace graphcc::cpu {

void EmitLoop(Kernel& kernel);  // Also for a concatenate or a dynamic update.
void EmitRowGroup(Kernel& kernel, KernelLibrary& library);
void EmitUnrolled(Kernel& kernel);
void EmitHero(Kernel& kernel, hlo::AccumulateOp op);
void EmitHero(Kernel& kernel, hlo::DftOp op);
void EmitHero(Kernel& kernel, hlo::ExchangeOp op);
void EmitHero(Kernel& kernel, hlo::PackedDotOp op);
void EmitHero(Kernel& kernel, hlo::ReduceOp op);
void EmitHero(Kernel& kernel, hlo::RestoreTiesOp op);
void EmitHero(Kernel& kernel, hlo::ScatterOp op);
void EmitHero(Kernel& kernel, hlo::SortOp op);

}  // namespace graphcc::cpu
