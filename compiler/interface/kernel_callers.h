// The code between a model and the kernels of its custom ops. For each call there is a function
//
//   void graphcc.call.N(KernelHost* host, void* const* buffers)
//
// which fills in the kernel's struct of arguments, and refers to the kernel by its symbol.

#pragma once

#include <vector>

#include "compiler/interface/interface.h"
#include "llvm/IR/Module.h"

namespace graphcc {

// `module` must hold a runtime. Gives the functions by number, with null for a dropped call.
std::vector<llvm::Constant*> DefineKernelCallers(llvm::Module& module, const Interface& interface);

}  // namespace graphcc
