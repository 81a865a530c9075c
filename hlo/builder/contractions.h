// Products of tensors in NumPy's notations, as dots that never broadcast an operand.

#pragma once

#include "hlo/builder/builder.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc::hlo {

// Starts a message with its subject, such as a model's node. The rest is a predicate: "has ...".
using EmitErrorFn = llvm::function_ref<mlir::InFlightDiagnostic()>;

// numpy.matmul: leading dimensions broadcast, and a vector is a row or a column. The operands have
// one element type, and their shapes are checked.
mlir::FailureOr<mlir::Value> BatchedMatMul(HloBuilder& b, mlir::Value lhs, mlir::Value rhs,
                                           EmitErrorFn emit_error);

// numpy.einsum, with ellipses, diagonals and implicit outputs. The operands have one element type,
// and their shapes and the equation are checked.
mlir::FailureOr<mlir::Value> Einsum(HloBuilder& b, llvm::StringRef equation,
                                    mlir::ValueRange operands, EmitErrorFn emit_error);

}  // namespace graphcc::hlo
