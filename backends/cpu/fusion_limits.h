#pragma once

#include "backends/common/planning/fusion_plan.h"

namespace graphcc::cpu {

// A kernel costs a CPU only a call, so little repeated work is worth saving one.
inline constexpr codegen::FusionLimits kFusionLimits = {
    .ops_per_fusion = 400, .index_complexity = 8, .scalar_copies = 4, .side_results = 6};

}  // namespace graphcc::cpu
