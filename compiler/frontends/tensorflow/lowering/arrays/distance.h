// The size of `x[i : i + 2]` is known even where `i` is not.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

// to[index] - from[index], if what is unknown in these integer tensors cancels out. The index is
// row-major, and a null `from` is zero. Reports nothing.
std::optional<int64_t> FindDistance(const Site& site, mlir::Value from, mlir::Value to,
                                    int64_t index);

}  // namespace graphcc::tf
