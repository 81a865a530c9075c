#pragma once

#include <cstdint>
#include <optional>

#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::hlo::simplify {

// The coarsest shape that splits the dimensions on both sides of a reshape. For [6,4] and [2,12] it
// is [2,3,4]; [6,4] and [4,6] have none. It has no unit dimensions.
struct Factors {
  static std::optional<Factors> Of(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b);

  // The numbers of the factors that make up each of `dimensions` in turn. `shape` is `a` or `b`.
  Dims In(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> dimensions) const;

  Dims sizes;
};

}  // namespace graphcc::hlo::simplify
