// The ops of the `stablehlo` and `chlo` dialects. The .td file of each family says what they mean.
//
// Where operands and attributes determine an op's result types, its builders need none:
//
//   builder.create<hlo::SliceOp>(loc, x, starts, limits, strides)
//
// Such a builder aborts if the op would be invalid. For values that come from a model, ask the op's
// inferReturnTypes first, which reports the broken constraint.

#pragma once

#include "hlo/ir/attributes.h"
#include "hlo/ir/types.h"
#include "hlo/ir/window.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::hlo {

class ShapeRule;

template <typename Op>
class HasShapeRule : public mlir::OpTrait::TraitBase<Op, HasShapeRule> {};

template <typename Op>
class Elementwise : public mlir::OpTrait::TraitBase<Op, Elementwise> {};

// On an argument of a function: the number of the result that may share its buffer.
inline constexpr llvm::StringLiteral kDonationAttribute = "tf.aliasing_output";

// Adds `stablehlo`, `chlo` and `func`, each ready for MLIR's inliner.
void RegisterDialects(mlir::DialectRegistry& registry);

// Whether result[i] depends on operands[i] alone. Rank-0 operands of select and clamp apply to
// every i. A bitcast_convert counts if it keeps the shape.
bool IsElementwise(mlir::Operation* op);

// If `reducer` only returns a binary element-wise op of its two arguments, taken in order unless
// the op is commutative, then that op. Otherwise null.
mlir::Operation* MatchSimpleReducer(mlir::Region& reducer);

// The result types of `op`, with every dynamic size filled in that its operands now determine.
// Reports a contradiction and fails.
mlir::FailureOr<llvm::SmallVector<mlir::Type>> RefineResultTypes(mlir::Operation* op);

// The operands of `op`, and then the values from outside that its regions use. Each comes once.
llvm::SmallVector<mlir::Value> ValuesReadBy(mlir::Operation* op);

// What `region` returns.
inline mlir::OperandRange Returned(mlir::Region& region) {
  return region.front().getTerminator()->getOperands();
}

// Erases the ops without effects whose results nothing needs, at any depth in `region`.
void EraseUnusedOps(mlir::Region& region);

}  // namespace graphcc::hlo

#define GET_OP_CLASSES
#include "hlo/ir/binary_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/chlo_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/collective_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/contraction_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/control_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/dynamic_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/indexing_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/numeric_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/reduction_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/shape_ops.h.inc"
#define GET_OP_CLASSES
#include "hlo/ir/unary_ops.h.inc"
