// Arithmetic on the indices of row-major tensors.

#pragma once

#include <cstddef>
#include <cstdint>

#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace graphcc::hlo {

// How many elements apart the neighbours along each dimension are.
inline Dims RowMajorStrides(DimsRef shape) {
  Dims strides(shape.size(), 1);
  for (size_t d = shape.size(); d > 1; --d) strides[d - 2] = strides[d - 1] * shape[d - 1];
  return strides;
}

inline int64_t Offset(DimsRef index, DimsRef strides) {
  int64_t offset = 0;
  for (size_t d = 0; d < index.size(); ++d) offset += index[d] * strides[d];
  return offset;
}

// Calls `visit(DimsRef)` with every index of `shape`, in row-major order.
template <typename Visit>
void ForEachIndex(DimsRef shape, Visit visit) {
  if (llvm::is_contained(shape, 0)) return;
  Dims index(shape.size(), 0);
  while (true) {
    visit(DimsRef(index));
    size_t d = shape.size();
    while (d > 0 && ++index[d - 1] == shape[d - 1]) index[--d] = 0;
    if (d == 0) return;
  }
}

}  // namespace graphcc::hlo
