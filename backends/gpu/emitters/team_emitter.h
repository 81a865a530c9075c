#pragma once

#include <cstdint>

#include "backends/gpu/emitters/kernel.h"
#include "backends/gpu/emitters/team.h"

namespace graphcc::gpu {

// A part of every tensor of a kernel: the `number`th of `count` equal ones.
struct Share {
  hlo::Index number = 0;
  int64_t count = 1;
};

// Has `team` compute a share of a fusion, without meeting afterwards. The fusion is a row group,
// is unrolled, or has no hero but a reduce, a concatenate or a dynamic update.
void EmitShare(Kernel& kernel, const Team& team, const Share& share);

}  // namespace graphcc::gpu
