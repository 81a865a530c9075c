// Reads ONNX models: a serialized ModelProto, or ONNX's textual syntax.

#pragma once

#include <string>
#include <vector>

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/model_file.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/MLIRContext.h"

namespace graphcc {

bool IsOnnxModel(llvm::StringRef content);

// The model's body is deferred. Its module is null after a diagnostic.
Model ReadOnnxModel(const ModelFile& source, const Extensions& extensions,
                    mlir::MLIRContext& context);

// The ops of the standard domain that a model may hold.
std::vector<std::string> SupportedOnnxOps();

}  // namespace graphcc
