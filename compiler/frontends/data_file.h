// Opens the files of weights and arrays that come with a model.

#pragma once

#include <memory>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace graphcc {

// Whether `content` is what a clone holds in place of a large file that it has not fetched.
bool IsLfsPointer(llvm::StringRef content);

// Refuses such a pointer, whose text would pass for raw weights. The error leaves out the path.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> MapDataFile(llvm::StringRef path);

}  // namespace graphcc
