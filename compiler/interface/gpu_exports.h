#pragma once

#include "backends/gpu/host_plan.h"
#include "compiler/interface/interface.h"
#include "llvm/IR/Module.h"

namespace graphcc {

// Where the runtime has the main function's arguments and results, the model's state among them.
gpu::PortAddresses AddressPorts(const Interface& interface);

// Adds the tables of `plan` and the functions of `interface` to a module that holds the runtime.
void AddGpuExports(llvm::Module& module, const Interface& interface, const gpu::HostPlan& plan);

}  // namespace graphcc
