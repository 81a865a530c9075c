#pragma once

#include "backends/gpu/host_plan.h"
#include "compiler/interface/interface.h"
#include "llvm/IR/Module.h"

namespace graphcc {

// Where the runtime has the arguments and results of an entry's function, its state among them.
gpu::PortAddresses AddressPorts(const Interface& interface, size_t entry);

// Adds the tables of `plan` and the functions of `interface` to a module that holds the runtime.
void AddGpuExports(llvm::Module& module, const Interface& interface, const gpu::HostPlan& plan);

}  // namespace graphcc
