// A value that only a row group reads has room for just the rows in hand. The group's members do
// not know: they get the address at which the whole tensor would start if those rows lay there.

#pragma once

#include <cstdint>

#include "backends/common/kernel/fusion_kernel.h"
#include "llvm/ADT/MapVector.h"

namespace graphcc::codegen {

// Such values lie at their `offsets` in `memory`, from `first_row` of `all_rows` on.
struct RowsInHand {
  const llvm::MapVector<mlir::Value, int64_t>& offsets;
  mlir::Value memory;
  hlo::Index first_row;
  int64_t all_rows;
};

// Visits each member in turn, with the pointers to its operands and results.
void ForEachMember(FusionKernel& group, const RowsInHand& rows,
                   llvm::function_ref<void(hlo::FusionOp, mlir::ValueRange pointers)> visit);

}  // namespace graphcc::codegen
