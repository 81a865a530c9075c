// The small languages inside a definition's strings. An error says what is wrong, but not where.

#pragma once

#include <vector>

#include "compiler/custom_ops/definition.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::custom_ops {

// "[batch..., 2 * n]"
llvm::Expected<std::vector<Dimension>> ParseShape(llvm::StringRef text);

// "list(int)". Sets `kind` and `is_list`.
llvm::Error ParseAttributeType(llvm::StringRef text, Attribute& attribute);

// "[1, 2]"
llvm::Expected<std::vector<Attribute::Scalar>> ParseDefault(llvm::StringRef text,
                                                            const Attribute& attribute);

}  // namespace graphcc::custom_ops
