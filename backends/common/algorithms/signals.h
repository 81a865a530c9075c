#pragma once

#include <cstdint>

#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

// Whether `lanes` neighbours in a signal lie closer in memory than those of neighbouring signals,
// after the ops that are fused with `op`.
bool ReadsBetterAlongSignals(hlo::DftOp op, int64_t lanes);

}  // namespace graphcc::codegen
