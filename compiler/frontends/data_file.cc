#include "compiler/frontends/data_file.h"

#include <utility>

#include "compiler/frontends/text.h"

namespace graphcc {

bool IsLfsPointer(llvm::StringRef content) {
  return WithoutByteOrderMark(content).starts_with("version https://git-lfs");
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> MapDataFile(llvm::StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) return llvm::errorCodeToError(file.getError());
  if (IsLfsPointer((*file)->getBuffer())) {
    return llvm::createStringError("it is a Git LFS pointer: fetch the file with 'git lfs pull'");
  }
  return std::move(*file);
}

}  // namespace graphcc
