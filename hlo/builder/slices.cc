#include "hlo/builder/slices.h"

#include <algorithm>

#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"

namespace graphcc::hlo {

using mlir::Value;

SliceSpan::SliceSpan(SliceRange range, int64_t size) {
  const int64_t shift = range.step < 0 ? 1 : 0;
  const auto bound = [&](int64_t index) {
    return std::clamp(index < 0 ? index + size : index, -shift, size - shift);
  };
  const int64_t first = bound(range.start);
  const int64_t length = range.step < 0 ? first - bound(range.stop) : bound(range.stop) - first;
  const int64_t step = std::abs(std::clamp(range.step, -size - 1, size + 1));
  reach = length <= 0 ? 0 : (length - 1) / step * step + 1;
  start = range.step < 0 ? first + 1 - reach : first;
  stride = reach > 1 ? step : 1;
  is_reversed = range.step < 0 && reach > 1;
}

// A range that runs backwards takes the same elements forwards, and they are then reversed.
Value StridedSlice(HloBuilder& b, Value x, llvm::ArrayRef<SliceRange> ranges) {
  Dims starts;
  Dims limits;
  Dims strides;
  Dims reversed;
  for (const auto [d, range] : llvm::enumerate(ranges)) {
    const SliceSpan span(range, ShapeOf(x)[d]);
    starts.push_back(span.start);
    limits.push_back(span.start + span.reach);
    strides.push_back(span.stride);
    if (span.is_reversed) reversed.push_back(static_cast<int64_t>(d));
  }
  return b.Reverse(b.Slice(x, starts, limits, strides), reversed);
}

HloBuilder::Values Split(HloBuilder& b, Value x, int64_t dimension, llvm::ArrayRef<int64_t> sizes) {
  HloBuilder::Values pieces;
  int64_t start = 0;
  for (const int64_t size : sizes) {
    pieces.push_back(b.SliceInDim(x, dimension, start, start + size));
    start += size;
  }
  return pieces;
}

Value InsertDimension(HloBuilder& b, Value x, int64_t dimension) {
  Dims shape(ShapeOf(x));
  shape.insert(shape.begin() + dimension, 1);
  return b.Reshape(x, shape);
}

Value RemoveDimension(HloBuilder& b, Value x, int64_t dimension) {
  return b.Reshape(x, SelectDimensions(ShapeOf(x), DimensionsExcept(RankOf(x), dimension)));
}

Value MoveDimension(HloBuilder& b, Value x, int64_t from, int64_t to) {
  Dims permutation = DimensionsExcept(RankOf(x), from);
  permutation.insert(permutation.begin() + to, from);
  return b.Transpose(x, permutation);
}

Value Tile(HloBuilder& b, Value x, llvm::ArrayRef<int64_t> repeats) {
  Dims copies;  // The shape of `x`, with a count before each dimension that is repeated.
  Dims dimensions;
  Dims tiled;
  for (const auto [size, count] : llvm::zip_equal(ShapeOf(x), repeats)) {
    if (count != 1) copies.push_back(count);
    dimensions.push_back(std::ssize(copies));
    copies.push_back(size);
    tiled.push_back(size * count);
  }
  return b.Reshape(b.Broadcast(x, copies, dimensions), tiled);
}

}  // namespace graphcc::hlo
