// Choosing parts of a tensor by values that are known at compile time.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/lowering/site.h"

namespace graphcc::lowering {

// hlo::Take, or just a slice if the indices are known to be consecutive.
mlir::Value TakeOrSlice(const Site& site, mlir::Value x, mlir::Value indices, int64_t axis);

// The row-major positions of the elements of an input that are not zero.
mlir::FailureOr<hlo::Dims> NonZeroPositions(const Site& site, size_t input);

// Their coordinates, as i64[rank, count].
mlir::FailureOr<mlir::Value> NonZeroCoordinates(const Site& site, size_t input);

struct DistinctSlices {
  hlo::Dims firsts;   // Where each occurs first.
  hlo::Dims inverse;  // Which of them each slice is.
  hlo::Dims counts;
};

struct Distinction {
  bool sorts = false;  // By value, with NaN last. Otherwise they come in the order that they occur.
  bool merges_nans = false;
};

// The slices of `x` along `axis`, which is in range.
mlir::FailureOr<DistinctSlices> FindDistinctSlices(const Site& site, const hlo::Literal& x,
                                                   int64_t axis, Distinction how);

}  // namespace graphcc::lowering
