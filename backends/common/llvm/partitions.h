#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Module.h"

namespace graphcc::codegen {

// Applies `transform` to every function of `module`. A large module is cut into partitions, for
// which `transform` is called on several threads at once; a small one is passed whole. So it must
// treat each function by itself. The result does not depend on the number of cores.
void TransformInPartitions(llvm::Module& module, llvm::function_ref<void(llvm::Module&)> transform);

}  // namespace graphcc::codegen
