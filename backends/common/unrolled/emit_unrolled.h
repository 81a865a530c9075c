#pragma once

#include <cstdint>

#include "backends/common/elementwise/arithmetic_features.h"
#include "backends/common/kernel/kernel_builder.h"
#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

// Emits the whole of an unrolled fusion, for one thread. `pointers` has one for each operand, and
// then one for each result.
void EmitUnrolled(KernelBuilder& builder, hlo::FusionOp fusion, mlir::ValueRange pointers,
                  ArithmeticFeatures features, int64_t vector_bytes);

}  // namespace graphcc::codegen
