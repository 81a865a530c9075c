// A function for each of graphcc's readers, which must survive any bytes. docs/internals/testing.md
// says how to fuzz them.

#pragma once

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc::fuzz {

enum class Outcome : uint8_t { kRead, kRefused, kOtherFormat };

struct Target {
  llvm::StringLiteral name;
  // `folder` is for the reader's files, which each call writes anew.
  Outcome (*read)(llvm::StringRef content, llvm::StringRef folder);
};

llvm::ArrayRef<Target> Targets();
const Target* FindTarget(llvm::StringRef name);  // Or null.

}  // namespace graphcc::fuzz
