// Convolutions of images. A window spans the spatial dimensions, and has the kernel's sizes.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/builder/image.h"
#include "hlo/ir/window.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

// `kernel` is [output channel, input channel in the group, spatial...]. Transposing a constant into
// that order costs nothing at run time.
mlir::Value Convolve(HloBuilder& b, mlir::Value x, mlir::Value kernel, const Window& window,
                     int64_t groups, Channels channels);

// The transpose of Convolve with the same arguments, whose input has the spatial shape `sizes`. So
// `kernel` is [channel of `x`, result channel in the group, spatial...], and padding crops.
mlir::Value ConvolveTransposed(HloBuilder& b, mlir::Value x, mlir::Value kernel,
                               const Window& window, int64_t groups, Channels channels,
                               llvm::ArrayRef<int64_t> sizes);

}  // namespace graphcc::hlo
