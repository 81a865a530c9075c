// Bounds on the types in a model of any format. docs/limits.md lists them.

#pragma once

#include <cstddef>

namespace graphcc {

inline constexpr size_t kMaxRank = 64;
inline constexpr int kMaxTupleDepth = 64;

}  // namespace graphcc
