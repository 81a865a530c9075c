// ONNX's textual syntax, which `onnx.printer.to_text` writes.

#pragma once

#include <memory>

#include "compiler/frontends/onnx/file.h"

namespace graphcc::onnx {

bool IsModelText(llvm::StringRef content);

// A null byte must follow the content.
llvm::Expected<std::shared_ptr<const File>> ParseModelText(const ModelFile& source);

}  // namespace graphcc::onnx
