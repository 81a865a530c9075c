// The parts that Grappler's fused layers share with the plain ops.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf::networks {

// Of input 0 with the filter in input 1.
mlir::FailureOr<mlir::Value> ConvolveInputs(const Site& site, int64_t spatial_rank);

// Adds an input with one element for each channel of `x`.
mlir::FailureOr<mlir::Value> AddBias(const Site& site, mlir::Value x, size_t bias);

// The inputs from `first` on are the scale, the offset, the mean and the variance.
mlir::FailureOr<mlir::Value> NormalizeByInputs(const Site& site, mlir::Value x, size_t first);

// ResizeBilinear.
Lowered LowerBilinear(const Site& site);

// All the outputs of FusedBatchNormV3.
Lowered LowerBatchNorm(const Site& site);

inline constexpr llvm::StringLiteral kBatchNormOutputs =
    "y batch_mean batch_variance reserve_space_1 reserve_space_2 reserve_space_3";

}  // namespace graphcc::tf::networks
