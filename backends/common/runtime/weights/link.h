#pragma once

#include "llvm/IR/Module.h"

namespace graphcc::codegen {

// Adds the functions for weights files to a module that holds a backend's runtime.
void LinkWeightsRuntime(llvm::Module& module);

}  // namespace graphcc::codegen
