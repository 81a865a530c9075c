// Where the time of a call goes.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/running/benchmark.h"
#include "compiler/running/executable.h"
#include "llvm/Support/Error.h"

namespace graphcc {

// The totals of one kernel over one call of the model.
struct KernelProfile {
  std::string kernel;
  std::string description;
  std::vector<std::string> sources;  // The user's names for it, printable, in order of use.
  Seconds time{};
  double calls = 0;
  double flops = 0;
  double bytes = 0;
};

// Calls `executable`, which was compiled for profiling, for about `duration`. The slowest kernel
// comes first, and one that never ran is left out.
llvm::Expected<std::vector<KernelProfile>> MeasureProfile(Executable& executable, Seconds duration);

}  // namespace graphcc
