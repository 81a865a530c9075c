// The counterpart of HloBuilder::IntVector.

#pragma once

#include "hlo/builder/builder.h"

namespace graphcc::hlo {

// Each value is converted as `convert` would.
mlir::Value FloatVector(HloBuilder& b, mlir::Type element, llvm::ArrayRef<double> values);

}  // namespace graphcc::hlo
