// Resampling of one dimension at places that are known at compile time. An image is resized one
// dimension after another, so that a pixel costs the sum of their taps and not the product.

#pragma once

#include <cstdint>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

// Element `i` of the result is element `sources[i]` of `x`, or the nearest that exists.
mlir::Value ResizeNearest(HloBuilder& b, mlir::Value x, int64_t dimension,
                          llvm::ArrayRef<int64_t> sources);

struct WeightedSource {
  int64_t source;  // As for ResizeNearest.
  double weight;
};
// What one element of a result is the sum of.
using Blend = llvm::SmallVector<WeightedSource, 4>;

// There is a blend for each element of the result, and `x` has at least one element.
mlir::Value Resample(HloBuilder& b, mlir::Value x, int64_t dimension, llvm::ArrayRef<Blend> blends);

struct ResizeFilter {
  enum class Kernel { kLinear, kCubic };

  Kernel kernel = Kernel::kLinear;
  double cubic_coefficient = -0.75;  // The `a` of Keys' kernel.
  double stretch = 1;                // Widens the kernel, against aliasing.
  bool exclude_outside = false;      // Drops the taps outside, instead of repeating the edge.

  // How far the kernel reaches to each side.
  double radius() const { return (kernel == Kernel::kLinear ? 1 : 2) * stretch; }
};

// Element `i` of the result is the float `x` interpolated at `places[i]`. The elements of `x` stand
// at 0, 1, and so on, and there is at least one.
mlir::Value Interpolate(HloBuilder& b, mlir::Value x, int64_t dimension,
                        llvm::ArrayRef<double> places, const ResizeFilter& filter);

// The blends that Interpolate uses for a dimension of `size` elements.
std::vector<Blend> BlendsAt(llvm::ArrayRef<double> places, int64_t size,
                            const ResizeFilter& filter);

// Linear interpolation as a + (b - a) * t, which leaves an even area exactly as it is.
mlir::Value Lerp(HloBuilder& b, mlir::Value x, int64_t dimension, llvm::ArrayRef<double> places);

// The dimensions in the order that is cheapest to resize them in.
Dims ResizeOrder(llvm::ArrayRef<int64_t> from, llvm::ArrayRef<int64_t> to);

}  // namespace graphcc::hlo
