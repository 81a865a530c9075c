// The inputs and outputs that a graph declares.

#pragma once

#include "compiler/frontends/onnx/file.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::onnx {

// A module whose main function has a placeholder for a body, or null after a diagnostic. The graph
// must have passed its survey.
mlir::OwningOpRef<mlir::ModuleOp> DeclareMain(const proto::GraphProto& graph,
                                              mlir::Location location);

// Declared sizes are not held against `outputs`: exporters often leave those of their example.
mlir::LogicalResult CheckOutputs(const proto::GraphProto& graph, mlir::ValueRange outputs,
                                 mlir::Location location);

}  // namespace graphcc::onnx
