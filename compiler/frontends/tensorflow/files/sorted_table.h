// The index of a checkpoint, which is a table in LevelDB's format.

#pragma once

#include <cstdint>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// The values point into `file`.
llvm::Expected<llvm::StringMap<llvm::StringRef>> ReadSortedTable(llvm::StringRef file);

// A CRC-32C, in the scrambled form in which it is stored.
uint32_t MaskedChecksum(llvm::StringRef bytes);

}  // namespace graphcc::tf
