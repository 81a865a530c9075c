#pragma once

#include "backends/common/kernel/fusion_kernel.h"

namespace graphcc::gpu {

// Combines an element of `buffer` with `update` by the binary op `reducer`, in one indivisible step
// that gives what the op itself would.
void UpdateAtomically(codegen::FusionKernel& kernel, mlir::Operation* reducer,
                      const codegen::Buffer& buffer, const hlo::Index& offset, mlir::Value update);

}  // namespace graphcc::gpu
