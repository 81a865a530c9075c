// A pad costs a mask or a branch for each vector, though only those near an edge of the tensor need
// it. Here the others get loops of their own, over ranges in which no condition is left to test.

#pragma once

#include <optional>

#include "backends/cpu/emitters/kernel.h"
#include "hlo/ir/dims.h"

namespace graphcc::cpu {

// For each dimension, the positions from `first` to before `end` are clear of the margins.
struct Margins {
  hlo::Dims first;
  hlo::Dims end;
};

// Nothing unless the kernel has pads of this shape with thin margins, and rows of several vectors.
std::optional<Margins> FindMargins(Kernel& kernel, llvm::ArrayRef<int64_t> shape);

void ForEachVectorWithMargins(Kernel& kernel, llvm::ArrayRef<int64_t> shape, const Margins& margins,
                              llvm::function_ref<void(const hlo::Coordinates&)> body);

}  // namespace graphcc::cpu
