// Fixes the symbolic and unknown dimensions of a model's inputs, and from them all other shapes.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/dimension_expression.h"
#include "compiler/frontends/model.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// These two leave the module inconsistent until it is specialised.

// `shape` must agree with the sizes that the argument has so far. Only the argument's type changes:
// the signature follows once the model goes to one of the functions below.
mlir::LogicalResult FixInputShape(mlir::func::FuncOp main, size_t index, Port input,
                                  llvm::ArrayRef<int64_t> shape);

// Fixes each dimension whose variables have values: those given, or those that fixed inputs imply.
mlir::LogicalResult FixDimensions(Model& model, const DimensionValues& given);

// Makes every shape static, or says which flag is missing. `inputs` is empty, or has the arrays
// that the model is going to run on, whose shapes and, where needed, values it is then fixed to.
mlir::LogicalResult Specialize(Model& model, llvm::ArrayRef<hlo::Literal> inputs);

}  // namespace graphcc
