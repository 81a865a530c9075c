#pragma once

#include "backends/common/planning/fusion_plan.h"
#include "backends/common/planning/group_rows.h"
#include "backends/common/unrolled/unroll_plan.h"
#include "backends/cpu/matrix_tiling.h"
#include "backends/cpu/target.h"

namespace graphcc::cpu {

// A kernel costs a CPU only a call, so little repeated work is worth saving one.
inline constexpr codegen::FusionLimits kFusionLimits = {.ops_per_fusion = 400,
                                                        .index_complexity = 8,
                                                        .scalar_copies = 4,
                                                        .side_results = 6,
                                                        .stored_panel_bytes = 512 << 10};

inline codegen::RowGroupLimits RowGroupLimitsOf(const Target& target) {
  return {.inner_cache_bytes = target.l1_bytes,
          .outer_cache_bytes = target.l2_bytes,
          .tile_rows = kPreferredTileRows};
}

// A kernel of this size still runs from the instruction caches, and compiles in about a second.
inline codegen::UnrollLimits UnrollLimitsOf(const Target& target) {
  return {.vector_bytes = target.vector_bytes,
          .tensor_elements = 256,
          .op_size = 1100,
          .lone_op_size = 200,
          .kernel_size = 12000,
          .program_size = target.unrolls ? 60000 : 0};
}

}  // namespace graphcc::cpu
