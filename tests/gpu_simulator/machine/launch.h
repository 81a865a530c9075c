// Runs a kernel's grid: one block at a time, and within it one warp at a time from barrier to
// barrier. Both go in a random order.

#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "tests/gpu_simulator/machine/global_memory.h"
#include "tests/gpu_simulator/machine/kernel.h"

namespace graphcc::simulator {

struct Launch {
  Extent grid;
  Extent block;
  uint32_t dynamic_shared_bytes;
  std::vector<uint8_t> parameters;
};

// Throws an Error that names the block, the thread and the instruction of the first fault.
void Run(const Kernel& kernel, const Launch& launch, GlobalMemory& memory, std::mt19937_64& random);

}  // namespace graphcc::simulator
