// Finds the memory that a warp's addresses name, and checks that the lanes may touch it.

#pragma once

#include <cstdint>

#include "tests/gpu_simulator/machine/warp.h"

namespace graphcc::simulator {

// A generic address is the window of its space plus the address within that space.
inline uint64_t WindowOf(Space space) {
  return space == Space::kGlobal ? 0 : uint64_t{static_cast<uint8_t>(space)} << 52;
}

struct Access {
  enum Kind { kRead, kWrite, kAtomic };

  Kind kind;
  Space space;
  Slot base;
  int64_t offset;
  int bytes;
  const PerLane<Bytes>* values = nullptr;  // Those of a write, which is made at once.
};

// Only the entries for `lanes` are set.
PerLane<uint8_t*> Locate(Warp& warp, const Access& access, Mask lanes);

void CheckAlignment(int lane, uint64_t address, int bytes);
uint8_t* LocateGlobal(Warp& warp, int lane, uint64_t address, int bytes);

}  // namespace graphcc::simulator
