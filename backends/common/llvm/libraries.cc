#include "backends/common/llvm/libraries.h"

#include <string>

#include "lld/Common/Driver.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"

LLD_HAS_DRIVER(elf)

namespace graphcc::codegen {
namespace {

llvm::Error ScratchError(std::error_code code) {
  return llvm::createStringError("cannot use a temporary file for linking: " + code.message());
}

llvm::Error LinkShared(const char* object_path, const char* library_path) {
  // -Bsymbolic keeps the model's table pointing at this library's own functions, even if another
  // library in the process has a model of the same name.
  const char* arguments[] = {"ld.lld", "-shared",   "-Bsymbolic", "--eh-frame-hdr",
                             "-znow",  object_path, "-o",         library_path};
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  if (lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0) {
    return llvm::createStringError("linking failed: " + llvm::StringRef(messages).trim());
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> CreateStaticLibrary(
    llvm::MemoryBufferRef object) {
  llvm::NewArchiveMember member(object);
  return llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab,
                                    member.detectKindFromObject(), /*Deterministic=*/true,
                                    /*Thin=*/false);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> CreateSharedLibrary(
    llvm::MemoryBufferRef object) {
  // LLD reads and writes files only.
  llvm::SmallString<128> object_path;
  llvm::SmallString<128> library_path;
  if (auto code = llvm::sys::fs::createTemporaryFile("graphcc", "o", object_path)) {
    return ScratchError(code);
  }
  llvm::FileRemover remove_object(object_path);
  if (auto code = llvm::sys::fs::createTemporaryFile("graphcc", "so", library_path)) {
    return ScratchError(code);
  }
  llvm::FileRemover remove_library(library_path);

  std::error_code ignored;  // Shows again as a failure to write.
  llvm::raw_fd_ostream stream(object_path, ignored);
  stream << object.getBuffer();
  stream.flush();
  if (std::error_code code = stream.error()) {
    stream.clear_error();
    return ScratchError(code);
  }
  if (llvm::Error error = LinkShared(object_path.c_str(), library_path.c_str())) return error;
  auto library = llvm::MemoryBuffer::getFile(library_path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!library) return ScratchError(library.getError());
  return std::move(*library);
}

}  // namespace graphcc::codegen
