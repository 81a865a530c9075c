#pragma once

#include "backends/common/planning/fusion_plan.h"
#include "backends/common/planning/group_rows.h"
#include "backends/common/unrolled/unroll_plan.h"
#include "backends/gpu/target.h"

namespace graphcc::gpu {

// A launch costs as much as thousands of instructions, and there are lanes to spare.
inline constexpr codegen::FusionLimits kFusionLimits = {.ops_per_fusion = 400,
                                                        .index_complexity = 12,
                                                        .scalar_copies = 16,
                                                        .side_results = 6,
                                                        .stored_panel_bytes = 0,
                                                        .copies_tiles = true,
                                                        .repeats_widening = true,
                                                        .repeated_comparisons = 1024};

// The values between a group's kernels lie in shared memory.
inline constexpr codegen::RowGroupLimits kRowGroupLimits = {.inner_cache_bytes = 8 << 10,
                                                            .outer_cache_bytes = 512 << 10,
                                                            .tile_rows = 0,
                                                            .max_row_bytes = 80 << 10};

// A team can keep a few square matrices with such rows in shared memory, and factorise them there.
inline constexpr int64_t kUnblockedRowBytes = 256;

// An unrolled kernel is one thread, whose 255 registers should hold most of its values.
inline codegen::UnrollLimits UnrollLimitsOf(const Target& target) {
  return {.vector_bytes = 8,
          .tensor_elements = 64,
          .op_size = 600,
          .lone_op_size = 300,
          .kernel_size = 6000,
          .program_size = target.unrolls ? 40000 : 0};
}

}  // namespace graphcc::gpu
