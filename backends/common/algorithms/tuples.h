#pragma once

#include "backends/common/kernel/kernel_builder.h"

namespace graphcc::codegen {

// Leaves the lexicographically smaller tuple of signed integers in `x`, in each lane.
void OrderTuples(KernelBuilder& b, Values& x, Values& y);

}  // namespace graphcc::codegen
