// A branch or a loop carries the cells along with its own values. Together they are its *state*.

#pragma once

#include <string>

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

// A compound of `values` and of the first `cell_count` cells. Later cells end with their region.
mlir::Value PackState(const Site& site, mlir::ValueRange values, size_t cell_count);

// Puts the cells back, and gives the values.
Values UnpackState(const Site& site, mlir::Value state, size_t cell_count);

// Calls a function on a state, and gives the state after it.
mlir::FailureOr<mlir::Value> CallOnState(const Site& site, llvm::StringRef function,
                                         mlir::Value state, size_t cell_count);

// Leaves only tensors in the regions of a finished op, so that it can be evaluated.
void EvictCompounds(mlir::Operation* op);

// "f32[2] and f32[3]", for the types of two states that cannot be unified.
std::string DescribeDifference(mlir::Type first, mlir::Type second);

}  // namespace graphcc::tf
