#pragma once

#include "backends/common/kernel/pieces.h"
#include "backends/common/kernel/rows.h"
#include "backends/gpu/emitters/kernel.h"

namespace graphcc::gpu {

// Emits `pieces` in tiles if an input lies across `rows`. Gives whether it did.
bool EmitTransposed(Kernel& kernel, const codegen::Pieces& pieces, const codegen::Rows& rows);

}  // namespace graphcc::gpu
