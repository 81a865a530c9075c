#pragma once

#include <cstdint>

#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/MapVector.h"

namespace graphcc::codegen {

struct RowTemporaries {
  llvm::MapVector<mlir::Value, int64_t> offsets;
  int64_t bytes = 0;
};

// Makes room for `taken` of the `rows` of each value that a row group does not yield.
RowTemporaries PlaceRowTemporaries(hlo::FusionOp group, int64_t rows, int64_t taken);

}  // namespace graphcc::codegen
