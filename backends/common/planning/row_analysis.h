// Which kernels can work on some rows at a time, and what they then read.
//
// A tensor is seen as having any number of rows that is a product of leading dimensions:
// f32[2,3,8] has 2 rows of 24, 6 of 8, or 48 of 1.

#pragma once

#include <cstdint>
#include <vector>

#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/BitVector.h"

namespace graphcc::codegen {

// A way to see a kernel's work as rows, such that each can be computed by itself.
struct RowView {
  int64_t rows;
  llvm::BitVector reads_own_row;  // The operands of which row `i` of the work needs only row `i`.
  bool writes_own_row;            // Whether it gives row `i` of the results.
};

// In order of increasing rows. Empty for a kernel that works in an order of its own.
std::vector<RowView> FindRowViews(hlo::FusionOp fusion);

}  // namespace graphcc::codegen
