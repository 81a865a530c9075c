#pragma once

#include "hlo/ir/ops.h"

namespace graphcc::codegen {

// For each result of a region that combines two tuples, the op that makes it from the two elements
// in its own place. Nothing unless all are made so.
llvm::SmallVector<mlir::Operation*> SeparateReducers(mlir::Region& region);

// An identity element for each input, if each is reduced apart from the others and by an op that
// has one. Such a reduction may take its terms in any order.
llvm::SmallVector<mlir::Attribute> IdentitiesOf(hlo::ReduceOp op);

}  // namespace graphcc::codegen
