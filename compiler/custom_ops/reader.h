#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/custom_ops/definition.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::custom_ops {

// The newest version of definition.proto.
inline constexpr int64_t kFormatVersion = 1;

// The ops of all these files, checked alone and against each other. An error begins with a file's
// name, and a line and column where it has any.
llvm::Expected<std::vector<Definition>> ReadDefinitions(llvm::ArrayRef<std::string> paths);

}  // namespace graphcc::custom_ops
