// Pooling of images. A window spans the spatial dimensions, and its padding takes no part.

#pragma once

#include "hlo/builder/builder.h"
#include "hlo/builder/image.h"
#include "hlo/ir/window.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

mlir::Value SumPool(HloBuilder& b, mlir::Value x, const Window& window, Channels channels);
mlir::Value AveragePool(HloBuilder& b, mlir::Value x, const Window& window, Channels channels);
mlir::Value MaxPool(HloBuilder& b, mlir::Value x, const Window& window, Channels channels);

// Where the first maximum of each window is, as an i64 index into the flattened `x`.
mlir::Value ArgMaxPool(HloBuilder& b, mlir::Value x, const Window& window, Channels channels);

}  // namespace graphcc::hlo
