#pragma once

#include "backends/common/planning/fusion_plan.h"
#include "backends/common/planning/group_rows.h"
#include "backends/cpu/matrix_tiling.h"
#include "backends/cpu/target.h"

namespace graphcc::cpu {

// A kernel costs a CPU only a call, so little repeated work is worth saving one.
inline constexpr codegen::FusionLimits kFusionLimits = {
    .ops_per_fusion = 400, .index_complexity = 8, .scalar_copies = 4, .side_results = 6};

inline codegen::RowGroupLimits RowGroupLimitsOf(const Target& target) {
  return {.inner_cache_bytes = target.l1_bytes,
          .outer_cache_bytes = target.l2_bytes,
          .tile_rows = kPreferredTileRows};
}

}  // namespace graphcc::cpu
