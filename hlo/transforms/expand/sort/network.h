// Sorts the rows of matrices of unsigned integers with a sorting network.

#pragma once

#include <cstdint>

#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::hlo::sort {

// One component of the tuples that are sorted.
struct Field {
  Expr values;
  int64_t bits;  // How many of the low bits can be set.
};

// Sorts tuples in lexicographic order, and gives the last field of each.
Expr SortFields(llvm::ArrayRef<Field> fields);

// Extends each row of `x` to `length` with the largest number of `bits`.
Expr PadRows(Expr x, int64_t length, int64_t bits);

}  // namespace graphcc::hlo::sort
