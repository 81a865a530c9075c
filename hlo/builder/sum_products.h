#pragma once

#include "hlo/builder/builder.h"
#include "hlo/ir/ops.h"

namespace graphcc::hlo {

// The value of `dot` as a multiply and a reduce. Its operands and result have one element type.
// The summed dimensions of the products come last, or else right after the batch.
mlir::Value SumProducts(HloBuilder& b, DotGeneralOp dot, bool sums_last = true);

}  // namespace graphcc::hlo
