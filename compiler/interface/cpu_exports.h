#pragma once

#include <vector>

#include "backends/cpu/requirements.h"
#include "compiler/interface/interface.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Module.h"

namespace graphcc {

// A model's code for one processor.
struct CompiledVariant {
  std::vector<llvm::Function*> entries;
  std::vector<cpu::Requirement> requirements;
};

// Adds NAME_execute and the other functions of `interface` to a module that holds the runtime and
// `variants`, of which the best is first.
void AddCpuExports(llvm::Module& module, const Interface& interface,
                   llvm::ArrayRef<CompiledVariant> variants);

}  // namespace graphcc
