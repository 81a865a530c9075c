// Reads the markers that hlo/builder/gradient_markers.h writes.

#pragma once

#include <optional>

#include "hlo/builder/gradient_markers.h"

namespace graphcc::hlo::gradient {

bool IsStopGradient(mlir::Operation* op);

// What `op` says, if it marks an override. The ranges are those of its operands.
std::optional<GradientOverride> ReadOverride(mlir::Operation* op);

// Reports a marker that is malformed, which only a hand-written model can hold.
mlir::LogicalResult CheckMarkers(mlir::Operation* root);

// Replaces each marker with the values that it returns.
void EraseMarkers(mlir::Operation* root);

}  // namespace graphcc::hlo::gradient
