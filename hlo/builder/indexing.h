// Reading and writing at indices that are computed at run time, in NumPy's manner.
//
// Indices are integers of any type, counted from zero. One that is out of range is clamped by a
// read and dropped by a write. Reading from an empty dimension gives zeros.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::hlo {

// i32 if that can index `size` elements, since narrow indices fill more lanes. Otherwise i64.
mlir::Type IndexTypeFor(HloBuilder& b, int64_t size);

// Makes negative indices count from the end. With several `sizes`, the last dimension of `indices`
// runs over them.
mlir::Value WrapIndices(HloBuilder& b, mlir::Value indices, llvm::ArrayRef<int64_t> sizes);

// y[i, j, k] = x[i, indices[j], k], where each of i, j and k stands for any number of dimensions.
// The first `batch_rank` dimensions of `x` are also the first of `indices`.
mlir::Value Take(HloBuilder& b, mlir::Value x, mlir::Value indices, int64_t axis,
                 int64_t batch_rank = 0);

// y[i, j, k] = x[i, indices[i, j, k], k]. The other dimensions of `indices` are at most those of x.
mlir::Value TakeAlongAxis(HloBuilder& b, mlir::Value x, mlir::Value indices, int64_t axis);

// y[batch, j, k] = x[batch, indices[batch, j, 0], indices[batch, j, 1], ..., k]
mlir::Value GatherNd(HloBuilder& b, mlir::Value x, mlir::Value indices, int64_t batch_rank = 0);

// Gives the new value of an element, from scalars.
using UpdateFn = llvm::function_ref<mlir::Value(mlir::Value old, mlir::Value update)>;
inline mlir::Value Overwrite(mlir::Value /*old*/, mlir::Value update) { return update; }

// `x`, updated wherever TakeAlongAxis or GatherNd would read. `updates` has their result's shape.
mlir::Value PutAlongAxis(HloBuilder& b, mlir::Value x, mlir::Value indices, mlir::Value updates,
                         int64_t axis, UpdateFn update);
mlir::Value ScatterNd(HloBuilder& b, mlir::Value x, mlir::Value indices, mlir::Value updates,
                      UpdateFn update);

// y[i, j, k] = (indices[i, k] == j), with j below `depth`.
mlir::Value OneHot(HloBuilder& b, mlir::Value indices, int64_t depth, int64_t axis);

// Reverses the first lengths[i] steps of sequence i. Lengths are clamped to the number of steps.
mlir::Value ReverseSequences(HloBuilder& b, mlir::Value x, mlir::Value lengths, int64_t batch_axis,
                             int64_t time_axis);

}  // namespace graphcc::hlo
