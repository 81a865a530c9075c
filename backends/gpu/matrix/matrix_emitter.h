#pragma once

#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

void EmitMatrixProduct(Kernel& kernel, hlo::PackedDotOp op);

}  // namespace graphcc::gpu
