// Reads images at places that are computed at run time.
//
// An image is [batch, channel, spatial...], and its pixels stand at 0, 1, and so on. Coordinates
// and weights are [batch, point, 1], in the image's float type. Samples are [batch, point,
// channel], so that a pixel is one contiguous load.

#pragma once

#include <cstdint>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/site.h"
#include "hlo/transforms/expand/expr/expr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace graphcc::onnx {

// The graph grows exponentially with the rank of an image.
inline constexpr int64_t kMaxSampledRank = 7;

// The pixels along one dimension that a sample is made of.
struct Tap {
  Expr pixel;  // A whole number. Outside the image, the tap reads zero.
  Expr weight = 1;
};
using Taps = llvm::SmallVector<Tap, 4>;

// Input 0 in a float type that holds its values.
Expr FloatImage(const Site& site);

Taps LinearTaps(Expr place);
Taps CubicTaps(Expr place);

// One weighted pixel for each way to choose a tap in every spatial dimension.
llvm::SmallVector<Expr> WeightedPixels(Expr image, llvm::ArrayRef<Taps> taps);

// Their sum.
Expr Sample(Expr image, llvm::ArrayRef<Taps> taps);

}  // namespace graphcc::onnx
