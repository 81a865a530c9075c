// Reducing the slices of a tensor in groups: what segments, sparse tensors and histograms share.
// Nothing is checked here. A slice whose group does not exist is dropped.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"

namespace graphcc::tf {

enum class GroupReduction : uint8_t {
  kSum,
  kProduct,
  kMean,
  kSqrtN,  // The sum, over the square root of the count.
  // An empty group gives the farthest finite number.
  kMin,
  kMax,
  // An empty group gives zero.
  kMinOrZero,
  kMaxOrZero,
};

// The groups form a tensor of the shape `groups`, and the last dimension of `places` runs over its
// axes. Its other dimensions are also the first of `data`.
mlir::Value ReduceGroups(hlo::HloBuilder& b, mlir::Value data, mlir::Value places,
                         llvm::ArrayRef<int64_t> groups, GroupReduction reduction);

// The same for a row of `count` groups, with one id for each slice.
mlir::Value ReduceSegments(hlo::HloBuilder& b, mlir::Value data, mlir::Value ids, int64_t count,
                           GroupReduction reduction);

// Divides the sums of a row of groups as `reduction` does, if at all.
mlir::Value DivideBySizes(hlo::HloBuilder& b, mlir::Value sums, mlir::Value ids,
                          GroupReduction reduction);

}  // namespace graphcc::tf
