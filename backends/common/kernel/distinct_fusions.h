#pragma once

#include <unordered_map>

#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

// Finds the fusions that can share their code.
class DistinctFusions {
 public:
  // The first that was asked about, of those that compute the same as `fusion`.
  hlo::FusionOp Representative(hlo::FusionOp fusion);

 private:
  std::unordered_multimap<size_t, hlo::FusionOp> by_hash_;
};

}  // namespace graphcc::codegen
