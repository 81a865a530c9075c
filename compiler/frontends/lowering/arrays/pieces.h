// Joining and splitting, with the checks that several ops share.

#pragma once

#include <cstdint>

#include "compiler/frontends/lowering/site.h"

namespace graphcc::lowering {

// `axis` is as the model gives it.
mlir::FailureOr<mlir::Value> Concatenate(const Site& site, mlir::ValueRange pieces, int64_t axis);
// Along a new axis.
mlir::FailureOr<mlir::Value> Stack(const Site& site, mlir::ValueRange pieces, int64_t axis);

// `axis` is in range.
Lowered SplitBySizes(const Site& site, mlir::Value x, int64_t axis, llvm::ArrayRef<int64_t> sizes);

}  // namespace graphcc::lowering
