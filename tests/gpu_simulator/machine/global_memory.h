// The device's memory. Each allocation has 16 GB of addresses to itself, which are never used again
// and are not valid on the host. So an overrun, a use after free and a host's access all fail.

#pragma once

#include <cstdint>
#include <vector>

#include "tests/gpu_simulator/machine/lanes.h"

namespace graphcc::simulator {

class GlobalMemory {
 public:
  uint64_t Allocate(uint64_t bytes) {
    Require(bytes <= kSpacing / 2, Result::kOutOfMemory);
    allocations_.emplace_back(bytes, kPoison);
    return kStart + (allocations_.size() - 1) * kSpacing;
  }

  void Free(uint64_t address) {
    Require(address % kSpacing == kStart % kSpacing && Find(address, 1) != nullptr,
            Result::kInvalidValue);
    allocations_[(address - kStart) / kSpacing] = std::vector<uint8_t>();
  }

  void FreeAll() { allocations_ = std::vector<std::vector<uint8_t>>(allocations_.size()); }

  // Null unless all the bytes are in one allocation.
  uint8_t* Find(uint64_t address, uint64_t bytes) {
    const uint64_t index = (address - kStart) / kSpacing, offset = (address - kStart) % kSpacing;
    if (index >= allocations_.size()) return nullptr;
    std::vector<uint8_t>& allocation = allocations_[index];
    const bool fits = bytes <= allocation.size() && offset <= allocation.size() - bytes;
    return fits ? allocation.data() + offset : nullptr;
  }

 private:
  static constexpr uint64_t kSpacing = uint64_t{1} << 34;
  static constexpr uint64_t kStart = (uint64_t{1} << 60) + 256;  // The least alignment allowed.

  std::vector<std::vector<uint8_t>> allocations_;
};

}  // namespace graphcc::simulator
