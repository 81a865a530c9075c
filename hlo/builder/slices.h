// Taking tensors apart and putting them together, as NumPy does.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::hlo {

// Python's `start:stop:step`. A negative bound counts from the end, and one that is out of range
// is clamped. The step is not zero.
struct SliceRange {
  int64_t start = 0;
  int64_t stop = INT64_MAX;
  int64_t step = 1;
};

// The elements that a range takes from a dimension of `size`, counted forwards.
struct SliceSpan {
  SliceSpan(SliceRange range, int64_t size);

  int64_t count() const { return (reach + stride - 1) / stride; }

  int64_t start;
  int64_t reach;  // From the first element to the last, with the gaps between them.
  int64_t stride;
  bool is_reversed;
};

// There is a range for each dimension.
mlir::Value StridedSlice(HloBuilder& b, mlir::Value x, llvm::ArrayRef<SliceRange> ranges);

// `sizes` add up to the size of `dimension`.
HloBuilder::Values Split(HloBuilder& b, mlir::Value x, int64_t dimension,
                         llvm::ArrayRef<int64_t> sizes);

// Adds, or removes, a dimension of size 1.
mlir::Value InsertDimension(HloBuilder& b, mlir::Value x, int64_t dimension);
mlir::Value RemoveDimension(HloBuilder& b, mlir::Value x, int64_t dimension);

mlir::Value MoveDimension(HloBuilder& b, mlir::Value x, int64_t from, int64_t to);

// There is a count for each dimension.
mlir::Value Tile(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> repeats);

}  // namespace graphcc::hlo
