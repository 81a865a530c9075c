// The attributes that convolutions and pools share. ONNX's images have their channels first.

#pragma once

#include <cstdint>

#include "compiler/frontends/onnx/lowering/site.h"
#include "hlo/builder/image.h"
#include "hlo/ir/window.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::onnx {

inline constexpr hlo::Channels kChannels = hlo::Channels::kFirst;

// Checks that a list has `count` entries from `min` to 2^31 - 1, so that no product of two
// overflows.
mlir::LogicalResult CheckList(const Site& site, llvm::StringRef name,
                              llvm::ArrayRef<int64_t> values, int64_t count, int64_t min);

// A window of `sizes` over `rank` spatial dimensions, with `strides`, `dilations` and `pads`.
mlir::FailureOr<hlo::Window> ReadWindow(const Site& site, llvm::ArrayRef<int64_t> sizes,
                                        int64_t rank);

enum class AutoPad { kNotSet, kValid, kSameUpper, kSameLower };
mlir::FailureOr<AutoPad> ReadAutoPad(const Site& site);

// ReadWindow with `auto_pad` applied, for an image of this shape. The window fits in the image, or
// does so once `ceil_mode` has added its padding.
mlir::FailureOr<hlo::Window> ReadSlidingWindow(const Site& site, llvm::ArrayRef<int64_t> sizes,
                                               llvm::ArrayRef<int64_t> image);

}  // namespace graphcc::onnx
