// Zip archives in memory: the container of an .npz file.

#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc {

struct ZipMember {
  std::string name;
  std::string content;
};

// Reads at most so many bytes from the start of a file.
using ReadPrefix = std::function<llvm::Expected<std::string>(uint64_t max_bytes)>;

// The members by name. A small archive can hold a vast one, so none is unpacked until it is asked
// for. `archive` must outlive the result.
llvm::Expected<llvm::StringMap<ReadPrefix>> OpenZip(llvm::StringRef archive);

// Stores the members in order, uncompressed and undated.
llvm::Expected<std::string> Zip(llvm::ArrayRef<ZipMember> members);

}  // namespace graphcc
