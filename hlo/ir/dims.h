// Lists of dimensions, and of their sizes.

#pragma once

#include <cstdint>
#include <functional>
#include <numeric>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::hlo {

// A shape, an index, strides, or a list of dimensions.
using Dims = llvm::SmallVector<int64_t>;
using DimsRef = llvm::ArrayRef<int64_t>;

template <typename... Lists>
Dims Join(const Lists&... lists) {
  Dims joined;
  (llvm::append_range(joined, lists), ...);
  return joined;
}

// {first, first + 1, ...}
inline Dims Sequence(int64_t first, int64_t count) { return Join(llvm::seq(first, first + count)); }

inline int64_t Product(DimsRef sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies<>());
}

// What `dimensions` are numbered once a new one stands before them all.
inline Dims Shifted(DimsRef dimensions) {
  return llvm::map_to_vector(dimensions, [](int64_t d) { return d + 1; });
}

inline bool AllAre(DimsRef values, int64_t value) {
  return llvm::count(values, value) == std::ssize(values);
}

inline Dims InversePermutation(DimsRef permutation) {
  Dims inverse(permutation.size());
  for (int64_t i = 0; i < std::ssize(permutation); ++i) inverse[permutation[i]] = i;
  return inverse;
}

}  // namespace graphcc::hlo
