// NumPy's file format for one array.

#pragma once

#include <string>

#include "compiler/arrays/zip.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc {

bool IsNpy(llvm::StringRef content);

// Reads an array that must fit `wanted`, in either order of dimensions and of bytes. An error's
// message completes the sentence "The array ...".
llvm::Expected<hlo::Literal> DecodeNpy(const ReadPrefix& read, mlir::TensorType wanted);

std::string EncodeNpy(const hlo::Literal& array);

}  // namespace graphcc
