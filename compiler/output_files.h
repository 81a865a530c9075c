#pragma once

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc {

struct OutputFile {
  std::string path;  // "-" is standard output.
  llvm::StringRef content;
  llvm::ArrayRef<llvm::StringRef> more = {};  // For content that lies in pieces.
};

// The files need not exist yet.
bool AreSameFile(llvm::StringRef a, llvm::StringRef b);

llvm::Error CheckNoneIsOverwritten(llvm::ArrayRef<std::string> inputs,
                                   llvm::ArrayRef<std::string> outputs);

// Writes all of `files`, or leaves them all as they were.
llvm::Error WriteFiles(llvm::ArrayRef<OutputFile> files);

}  // namespace graphcc
