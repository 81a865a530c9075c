// How each element type looks from outside: to C, and to NumPy.

#pragma once

#include <vector>

#include "backends/common/abi/types.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Types.h"

namespace graphcc {

struct ExternalType {
  llvm::StringLiteral mlir_name;
  graphcc_type code;
  llvm::StringLiteral c_type;  // Where C has no such type: its bits, or one of its parts.
  char numpy_kind;             // 'V', opaque bytes, where NumPy has no such type.
};

// `element` must satisfy hlo::IsElementType.
const ExternalType& ExternalTypeOf(mlir::Type element);

// By its name in MLIR. Null if there is none.
const ExternalType* FindExternalType(llvm::StringRef name);
std::vector<llvm::StringRef> ExternalTypeNames();

}  // namespace graphcc
