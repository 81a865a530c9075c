// Protobuf has no magic bytes, so a format is recognised by the fields that a file starts with.

#pragma once

#include <cstdint>

#include "llvm/ADT/StringRef.h"

namespace graphcc {

// The first field `number` of a message, or as much of it as a truncated file has. It must hold
// bytes or a message, and so must the fields before it.
llvm::StringRef FindField(llvm::StringRef message, uint32_t number);

}  // namespace graphcc
