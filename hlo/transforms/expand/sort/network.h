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

// The largest scalar of `bits`, with the element type of `like`.
Expr AllOnes(Expr like, int64_t bits);

// Extends each row of `x` to `length` with the scalar `value`.
Expr PadRows(Expr x, int64_t length, Expr value);

}  // namespace graphcc::hlo::sort
