// Decides which kernels form a row group, and how many rows it takes at a time.

#pragma once

#include <vector>

#include "backends/common/planning/group_rows.h"
#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

struct RowGroup {
  llvm::SmallVector<hlo::FusionOp> members;  // Two or more, from last to first.
  hlo::RowBlocksAttr blocks;
};

// Users come before producers. The blocks of loops and branches are left out.
std::vector<RowGroup> PlanRowGroups(mlir::Block& block, const RowGroupLimits& limits);

}  // namespace graphcc::codegen
