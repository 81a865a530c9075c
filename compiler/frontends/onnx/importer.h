#pragma once

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/onnx/file.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::onnx {

// Lowers the main graph of a file that has passed its survey. See DeferredBody.
mlir::FailureOr<llvm::SmallVector<mlir::Value>> ImportGraph(const File& file,
                                                            const Extensions& extensions,
                                                            mlir::OpBuilder& builder,
                                                            mlir::ValueRange inputs,
                                                            InputValues input_values);

}  // namespace graphcc::onnx
