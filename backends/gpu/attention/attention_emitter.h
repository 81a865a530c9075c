#pragma once

#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

// `mix` is the hero of a fusion that FuseAttention made.
void EmitHero(Kernel& kernel, hlo::DotGeneralOp mix);

}  // namespace graphcc::gpu
