// Turns names from a model into C identifiers.

#pragma once

#include <string>
#include <vector>

#include "compiler/frontends/model.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc {

// A distinct identifier for each port, safe in C and C++: params['cost']['Q'] is params_cost_Q.
// `prefix` goes before a name that would not start with a letter.
std::vector<std::string> Identifiers(llvm::ArrayRef<Port> ports, llvm::StringRef prefix);

// Whether `name` can be the prefix of an object's symbols.
bool IsValidModelName(llvm::StringRef name);

// Whether NAME_<entry>_invoke and the rest are sure to differ from an object's other names.
bool IsValidEntryName(llvm::StringRef name);

// What an entry's name says of one dimension: "batch8".
std::string DescribeDimension(llvm::StringRef dimension, int64_t size);

// The valid name that is closest to the stem of `path`.
std::string ModelNameFor(llvm::StringRef path);

}  // namespace graphcc
