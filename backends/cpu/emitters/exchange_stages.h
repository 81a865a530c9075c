// The stages of a sorting network, on vectors that stay in registers. A stage with the mask m puts
// elements i and i ^ m in order.

#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "backends/cpu/emitters/kernel.h"

namespace graphcc::cpu {

inline int64_t TopBit(int64_t mask) { return static_cast<int64_t>(std::bit_floor<uint64_t>(mask)); }

// The members of `group` lie `stride` elements apart. Each has a vector for each word of a tuple.
void ExchangeInRegisters(Kernel& kernel, llvm::ArrayRef<int64_t> masks, int64_t stride,
                         std::vector<codegen::Values>& group);

}  // namespace graphcc::cpu
