// The changes to the standard domain that are newer than the ONNX library that graphcc links.

#pragma once

#include <cstdint>
#include <memory>

#include "llvm/ADT/StringRef.h"
#include "onnx/defs/schema.h"

namespace graphcc::onnx {

// Null, unless `op` is new by `opset`, or has gained attributes or outputs since `in_library`.
std::shared_ptr<const ::onnx::OpSchema> RecentSchema(llvm::StringRef op, int64_t opset,
                                                     const ::onnx::OpSchema* in_library);

// Whether a type variable of `op` has come to allow `type`, such as "tensor(int32)".
bool HasGainedType(llvm::StringRef op, int64_t opset, llvm::StringRef variable,
                   llvm::StringRef type);

}  // namespace graphcc::onnx
