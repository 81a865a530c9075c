#pragma once

#include "hlo/ir/ops.h"

namespace graphcc::codegen {

// An identity element for each input, if each is reduced apart from the others and by an op that
// has one. Such a reduction may take its terms in any order.
llvm::SmallVector<mlir::Attribute> IdentitiesOf(hlo::ReduceOp op);

}  // namespace graphcc::codegen
