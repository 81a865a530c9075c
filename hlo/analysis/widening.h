#pragma once

#include "hlo/ir/ops.h"
#include "hlo/literal/literal.h"

namespace graphcc::hlo {

// Whether `op` converts elements to a type that takes more memory.
inline bool IsWidening(mlir::Operation* op) {
  return mlir::isa<ConvertOp>(op) && ElementBytes(ElementTypeOf(op->getResult(0))) >
                                         ElementBytes(ElementTypeOf(op->getOperand(0)));
}

}  // namespace graphcc::hlo
