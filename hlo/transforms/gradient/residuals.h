// Rules use forward values freely, even those inside a loop or a branch, where a backward op cannot
// see them. This makes such residuals reach their users.

#pragma once

#include <cstdint>

#include "mlir/IR/Operation.h"

namespace graphcc::hlo::gradient {

// Two cases, or two loops. A backward loop's first state counts its own steps.
struct Twins {
  mlir::Operation* forward;
  mlir::Operation* backward;
  int64_t steps = 0;
};

// Replaces the forward op with one that has more results: a branch's residuals, or a loop's,
// stacked by step. What is cheap to compute again is not stored. Inner twins must have been done.
void PassResiduals(const Twins& twins);

}  // namespace graphcc::hlo::gradient
