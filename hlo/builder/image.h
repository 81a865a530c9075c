// Batches of images, in any number of spatial dimensions, and the padding of windows over them.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/window.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

// [batch, channel, spatial...] or [batch, spatial..., channel].
enum class Channels { kFirst, kLast };

int64_t ChannelDimension(mlir::Value image, Channels channels);
Dims SpatialDimensions(mlir::Value image, Channels channels);
Dims SpatialShape(mlir::Value image, Channels channels);

// A list with an entry for each dimension of an image, in their order.
Dims ImageShape(int64_t batch, int64_t channel, llvm::ArrayRef<int64_t> spatial, Channels channels);

// Stretches a vector with one element for each channel to the shape of `image`.
mlir::Value PerChannel(HloBuilder& b, mlir::Value vector, mlir::Value image, Channels channels);

// The rest is about windows that span only the spatial dimensions, whose sizes are `input`.

// From the first tap to the last, with the holes between them.
int64_t WindowSpan(const Window& window, int64_t dimension);

// How many times the window fits along each dimension: at most 0 if it is too large.
Dims PositionCounts(const Window& window, llvm::ArrayRef<int64_t> input);

// Which end gets the larger half of an odd amount of padding.
enum class OddPadding { kLow, kHigh };

// Shares `total` between the two ends of a dimension.
void SplitPadding(Window& window, int64_t dimension, int64_t total, OddPadding odd);

// "SAME" padding: the least that gives ceil(input / stride) positions.
void PadSame(Window& window, llvm::ArrayRef<int64_t> input, OddPadding odd = OddPadding::kHigh);

// Adds the high padding that lets a last window hang over the end, if it starts inside the input.
void PadForPartialWindows(Window& window, llvm::ArrayRef<int64_t> input);

}  // namespace graphcc::hlo
