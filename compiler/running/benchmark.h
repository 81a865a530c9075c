#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/running/executable.h"
#include "hlo/literal/literal.h"
#include "llvm/Support/Error.h"

namespace graphcc {

using Seconds = std::chrono::duration<double>;

struct Latency {
  Seconds median;
  Seconds min;
  int64_t runs;
};

// Calls `executable` again and again for about `duration`, after one call to warm it up.
llvm::Expected<Latency> MeasureLatency(Executable& executable, Seconds duration);

// Inputs to time a model on where the user has none: floats between 0 and 1, and otherwise zeros.
std::vector<hlo::Literal> SampleInputs(const Signature& signature);

}  // namespace graphcc
