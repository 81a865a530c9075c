// The emitters that need no package of their own. Each fills in the body of a kernel.

#pragma once

#include <cstdint>

#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

// For a fusion with no hero, a concatenate, and a dynamic update.
void EmitLoop(Kernel& kernel);
void EmitHero(Kernel& kernel, hlo::ReduceOp op);
void EmitRowGroup(Kernel& kernel);
void EmitUnrolled(Kernel& kernel);
void EmitUnrolledInThread(Kernel& kernel);  // For whichever thread gets here.
void EmitCopy(Grid& grid, mlir::Value from, mlir::Value to, int64_t bytes);

}  // namespace graphcc::gpu
