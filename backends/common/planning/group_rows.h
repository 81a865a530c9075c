#pragma once

#include <cstdint>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::codegen {

struct RowGroupLimits {
  // What a block of rows should fit in, and what it and the matrices that it meets must fit in.
  int64_t inner_cache_bytes;
  int64_t outer_cache_bytes;
  // The rows of a matrix product's register tile, or 0 to leave products out of groups.
  int64_t tile_rows;
  // One row of all the values between the kernels of a group.
  int64_t max_row_bytes = INT64_MAX;
};

mlir::LogicalResult GroupRows(mlir::ModuleOp module, const RowGroupLimits& limits);

}  // namespace graphcc::codegen
