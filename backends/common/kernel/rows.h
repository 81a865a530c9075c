// Finds the direction in which a kernel's vectors read and write memory best.

#pragma once

#include <cstdint>
#include <vector>

#include "hlo/analysis/accesses.h"
#include "hlo/analysis/index.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::codegen {

// An iteration space whose last `merged` dimensions are walked as one row.
struct Rows {
  llvm::ArrayRef<int64_t> outer_shape() const { return shape.drop_back(merged); }
  int64_t length() const;
  hlo::Coordinates At(hlo::Coordinates outer, const hlo::Index& along) const;

  llvm::ArrayRef<int64_t> shape;
  size_t merged;
};

// What a kernel reads for one position of an iteration space.
using AccessesAt =
    llvm::function_ref<std::vector<hlo::Access>(const hlo::Coordinates&, hlo::Unknowns&)>;

// The longest rows along which every access advances evenly; failing that, the last dimension.
Rows ChooseRows(llvm::ArrayRef<int64_t> shape, AccessesAt accesses_at);

// The accesses for a vector that spans a whole row.
std::vector<hlo::Access> AccessesAlong(const Rows& rows, AccessesAt accesses_at);

}  // namespace graphcc::codegen
