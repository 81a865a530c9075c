// The regions that map scalars to scalars: reducers, comparators and the like.

#pragma once

#include "hlo/builder/builder.h"
#include "mlir/IR/Region.h"

namespace graphcc::hlo {

// The element-wise `op` on other operands, with a result of `shape`.
mlir::Value CopyWithShape(HloBuilder& b, mlir::Operation* op, mlir::ValueRange operands,
                          DimsRef shape);

// Leaves only element-wise ops on scalars and their constants in `region`, where that can be done.
// Work that does not depend on the arguments moves out, and branches become selects.
void Scalarize(mlir::Region& region);

// Whether Scalarize has nothing left to do.
bool IsScalarized(mlir::Region& region);

// Copies `region` to where `b` inserts, and gives what it returns. A scalarized region can be given
// tensors of one shape, and is then applied to each element.
HloBuilder::Values ApplyRegion(HloBuilder& b, mlir::Region& region, mlir::ValueRange arguments);

}  // namespace graphcc::hlo
