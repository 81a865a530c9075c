#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"

namespace graphcc {

// What in MLIR text would crash its parser, or exhaust its time or memory. Empty if nothing would.
std::string FindExcessInText(llvm::StringRef text);

}  // namespace graphcc
