#pragma once

#include <vector>

#include "backends/cpu/runtime/requirement.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace graphcc::cpu {

// What a processor and its operating system must support to run kernels made by `machine`.
// A family's baseline needs nothing, and nor does a target where the processor cannot be asked.
std::vector<Requirement> RequirementsOf(const llvm::TargetMachine& machine);

}  // namespace graphcc::cpu
