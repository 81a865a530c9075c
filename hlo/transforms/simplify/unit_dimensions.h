// Dimensions of size 1 hold no data, so shapes that differ only in them are interchangeable. The
// other dimensions are called wide here.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo::simplify {

llvm::SmallVector<int64_t> WideDimensions(llvm::ArrayRef<int64_t> shape);

// Whether `reshape` only adds and drops unit dimensions.
bool KeepsWideDimensions(ReshapeOp reshape);

// The result dimensions to which `broadcast` sends its operand's wide dimensions.
llvm::SmallVector<int64_t> WidePlaces(BroadcastInDimOp broadcast);

// Broadcast dimensions that send the wide dimensions of `shape` to `places` of a result of rank
// `rank`, if there is room between those for its unit dimensions.
std::optional<llvm::SmallVector<int64_t>> PlaceUnitDimensions(llvm::ArrayRef<int64_t> shape,
                                                              llvm::ArrayRef<int64_t> places,
                                                              int64_t rank);

// Broadcasts `x` to `shape`, sending its wide dimensions to `places`.
mlir::Value BroadcastWide(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> shape,
                          llvm::ArrayRef<int64_t> places);

// The index in `list` of each of `values`.
llvm::SmallVector<int64_t> IndicesIn(llvm::ArrayRef<int64_t> list, llvm::ArrayRef<int64_t> values);

}  // namespace graphcc::hlo::simplify
