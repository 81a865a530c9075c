#pragma once

#include <cstdint>

#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::vhlo {

struct Allowance {
  uint64_t memory_bytes = 0;  // Beyond what the process already has.
  uint64_t cpu_seconds = 0;
};

// Runs `action` in a silent copy of this process, and tells whether it returned within the
// allowance. Where no process can be started, the answer is yes.
bool SurvivesRehearsal(llvm::function_ref<void()> action, Allowance allowance);

}  // namespace graphcc::vhlo
