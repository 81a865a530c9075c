#pragma once

#include <algorithm>
#include <cstdint>

namespace graphcc::codegen {

// Ops take turns in the order of the text, and a turn has two moments. Results are born in the
// second. An operand is read in the first if a result may take its place, and else in the second.
struct LiveRange {
  static constexpr LiveRange Always() { return {INT64_MIN, INT64_MAX}; }

  // The whole turns that this range touches. Buffers that overlap in part need these to differ.
  LiveRange Turns() const { return {first / 2, last / 2}; }
  bool Overlaps(LiveRange other) const { return first <= other.last && other.first <= last; }
  // A range overlaps the result exactly if it overlaps both, even if the result runs backwards.
  LiveRange Intersect(LiveRange other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }

  int64_t first;
  int64_t last;
};

}  // namespace graphcc::codegen
