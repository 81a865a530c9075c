// For formats whose ops can only be lowered once every shape is known, which is after the user's
// flags and arrays have had their say. Until then the main function holds a placeholder, which
// stands for the whole graph.

#pragma once

#include "compiler/frontends/model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc {

// `state` is what the reader will put into Model::state.
mlir::OwningOpRef<mlir::ModuleOp> PlaceholderModule(Signature signature, mlir::Location location,
                                                    llvm::ArrayRef<hlo::Literal> state = {});

// Replaces the placeholder, and gives the outputs their real types. The inputs must be static.
mlir::LogicalResult BuildDeferredBody(Model& model, InputValues input_values);

}  // namespace graphcc
