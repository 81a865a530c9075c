#pragma once

#include "hlo/builder/builder.h"
#include "hlo/ir/ops.h"

namespace graphcc::hlo {

// The value of `dot` as a multiply and a reduce. Its operands and result have one element type.
mlir::Value SumProducts(HloBuilder& b, DotGeneralOp dot);

}  // namespace graphcc::hlo
