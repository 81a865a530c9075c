// Text from a model: finding it, and making it safe to show.

#pragma once

#include <cstddef>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc {

// `text` as one line of UTF-8, with '?' for whatever would not print as itself: control and
// direction codes, and stray bytes. Past `max_bytes` it ends in "...".
std::string Printable(llvm::StringRef text, size_t max_bytes);

// Whether a file starts without control codes.
bool IsText(llvm::StringRef content);

llvm::StringRef WithoutByteOrderMark(llvm::StringRef text);

// What follows the byte-order mark, the blank lines and the `#` comments at the start of `text`.
llvm::StringRef WithoutPreamble(llvm::StringRef text);

// Counts from 1.
llvm::StringRef NthLine(llvm::StringRef text, unsigned number);

// Renames later holders of one name to name_2, name_3 and so on. The first keeps it.
void MakeUnique(llvm::MutableArrayRef<std::string> names);

}  // namespace graphcc
