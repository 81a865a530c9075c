#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace graphcc::codegen {

// Lets the functions that `module` now has use all the instructions of `machine`'s processor, even
// once they are in a module for another.
void SetProcessor(llvm::Module& module, const llvm::TargetMachine& machine);

// Optimises the functions of `module` and drops the unused ones.
// A function is inlined only where it is marked `alwaysinline`.
void Optimize(llvm::Module& module, llvm::TargetMachine& machine);

// Runs function passes, given in the syntax of LLVM's `opt -passes`, on all cores.
void OptimizeFunctions(llvm::Module& module, llvm::TargetMachine& machine,
                       llvm::StringRef pipeline);

}  // namespace graphcc::codegen
