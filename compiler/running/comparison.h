// Whether two computations of one tensor agree.

#pragma once

#include <cstdint>
#include <string>

#include "hlo/literal/literal.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc {

// Asks for half the digits of the narrowest float type that the module computes in.
double DefaultTolerance(mlir::ModuleOp module, bool allow_tf32);

struct Difference {
  int64_t count = 0;  // Of the elements that are beyond the tolerance.
  int64_t worst = 0;  // The first of those with the largest error.
  double error = 0;   // That element's. It is infinite where no tolerance would excuse it.
};

// Integers must be equal, and so must whatever is not finite. A float's error is relative to the
// expected magnitude plus the tensor's typical one, since a sum that cancels has no digits to keep.
Difference Compare(const hlo::Literal& actual, const hlo::Literal& expected, double tolerance);

// "[1,0,2]", and the element there with all its digits.
std::string FormatPosition(const hlo::Literal& tensor, int64_t index);
std::string FormatElement(const hlo::Literal& tensor, int64_t index);

}  // namespace graphcc
