// Decodes a kernel, and handles its flow of control.

#pragma once

#include "tests/gpu_simulator/instructions/builder.h"

namespace graphcc::simulator {

// Throws an Error for any instruction that the simulator does not know, even one that never runs.
Kernel DecodeKernel(const syntax::Module& module, const Globals& globals,
                    const syntax::Function& entry);

}  // namespace graphcc::simulator
