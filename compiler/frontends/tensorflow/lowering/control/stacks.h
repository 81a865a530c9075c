// A stack keeps what the gradient of a loop needs from each step. Its items may be any values, and
// are all parts of one compound. So a loop that pushes or pops changes its type, and is unrolled.

#pragma once

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

mlir::Value EmptyStack(hlo::HloBuilder& b);

// Gives the new stack.
Lowered PushOnStack(const Site& site, mlir::Value stack, mlir::Value item);

// Gives the new stack, and the item.
Lowered PopFromStack(const Site& site, mlir::Value stack);

}  // namespace graphcc::tf
