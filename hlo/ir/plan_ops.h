// The ops of the `hlo` dialect, which plan_ops.td describes.

#pragma once

#include "hlo/ir/ops.h"
#include "hlo/ir/plan_dialect.h.inc"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#define GET_ATTRDEF_CLASSES
#include "hlo/ir/plan_attributes.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/plan_ops.h.inc"

namespace graphcc::hlo {

// After buffer assignment: on each op, a place for each result; and on the function, the size of
// the workspace. A place is an OutputAttr, a WorkspaceAttr or, for a temporary that borrows an
// output before it is written, [OutputAttr, byte offset]. Constants and reshapes have none.
inline constexpr llvm::StringLiteral kBuffersAttribute = "hlo.buffers";
inline constexpr llvm::StringLiteral kWorkspaceBytesAttribute = "hlo.workspace_bytes";

// On the loop of an unrolled fusion: how many of the fusion's operands it updates in place.
inline constexpr llvm::StringLiteral kDestinationsAttribute = "hlo.destinations";
// On a `dot_general` that an unrolled fusion will take as it is.
inline constexpr llvm::StringLiteral kReservedAttribute = "hlo.reserved";

// Whether `op` needs loops of its own, and so cannot be a function from index to value. A fusion
// has at most one such op.
bool IsHero(mlir::Operation* op);

// Whether one pass computes the same position of all the pieces, instead of a pass for each.
bool SharesWorkAmongPieces(ConcatenateOp op);

// How many leading operands `op` updates in place. Result `i` takes the buffer of operand `i`.
unsigned CountDestinations(mlir::Operation* op);

// Whether `op` is in the body of an unrolled fusion.
bool IsInsideUnrolled(mlir::Operation* op);

// The value whose buffer `value` lives in. Outside a fusion, a reshape is only a view.
mlir::Value SkipViews(mlir::Value value);

// For each result, the argument for which the caller may pass the same buffer, or null.
llvm::SmallVector<mlir::Value> DonatedArguments(mlir::func::FuncOp function);

}  // namespace graphcc::hlo
