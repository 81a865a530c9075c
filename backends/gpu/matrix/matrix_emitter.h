#pragma once

#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

void EmitHero(Kernel& kernel, hlo::PackedDotOp op);

}  // namespace graphcc::gpu
