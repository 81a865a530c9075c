#pragma once

#include <string>

#include "compiler/interface/interface.h"

namespace graphcc {

// The text of the header that goes with an object. It is valid C99 and C++.
std::string GenerateHeader(const Interface& interface);

// The graphcc_* types, which every generated header starts with.
std::string SharedTypes();

// One of the headers in backends/common/abi, as users get it.
std::string WithoutLintMarks(llvm::ArrayRef<uint8_t> header);

// A line of text that cannot end its comment, open another, or form a trigraph.
std::string InComment(llvm::StringRef name);

}  // namespace graphcc
