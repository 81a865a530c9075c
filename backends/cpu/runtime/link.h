#pragma once

#include "llvm/IR/Module.h"

namespace graphcc::cpu {

// Adds the runtime's functions to `module`, in the version for its target's ABI. They keep to the
// baseline processor.
void LinkRuntime(llvm::Module& module);

}  // namespace graphcc::cpu
