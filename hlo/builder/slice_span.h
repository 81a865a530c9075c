#pragma once

#include <cstdint>

#include "hlo/builder/slices.h"

namespace graphcc::hlo {

// The elements that a range takes from a dimension of `size`, counted forwards.
struct SliceSpan {
  SliceSpan(SliceRange range, int64_t size);

  int64_t count() const { return (reach + stride - 1) / stride; }

  int64_t start;
  int64_t reach;  // From the first element to the last, with the gaps between them.
  int64_t stride;
  bool is_reversed;
};

}  // namespace graphcc::hlo
