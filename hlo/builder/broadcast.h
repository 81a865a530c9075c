// NumPy's broadcasting: shapes are aligned at their last dimension, and a size of 1 stretches.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::hlo {

// The shape that both broadcast to, or nothing if they disagree.
std::optional<Dims> BroadcastShape(llvm::ArrayRef<int64_t> first, llvm::ArrayRef<int64_t> second);
std::optional<Dims> BroadcastShape(mlir::ValueRange values);

// Whether `from` stretches to exactly `to`.
bool BroadcastsTo(llvm::ArrayRef<int64_t> from, llvm::ArrayRef<int64_t> to);

// The shape of `x` must broadcast to `shape`.
mlir::Value BroadcastTo(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> shape);

// Each of `values` in their common shape, or nothing if they have none.
std::optional<HloBuilder::Values> BroadcastTogether(HloBuilder& b, mlir::ValueRange values);

}  // namespace graphcc::hlo
