// Each file is first written under a temporary name beside its destination. Only when all are
// complete are they renamed, so a full disk or an interrupt never leaves half an output.

#include "compiler/output_files.h"

#include <csignal>
#include <utility>
#include <vector>

#include "compiler/held_signals.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc {
namespace {

namespace fs = llvm::sys::fs;

struct StagedFile {
  fs::TempFile temporary;
  std::string destination;
};

llvm::Error WriteError(llvm::StringRef path, const llvm::Twine& cause) {
  return llvm::createStringError("cannot write '" + path + "': " + cause);
}

llvm::Error Write(const OutputFile& file, llvm::raw_fd_ostream& stream) {
  stream << file.content;
  for (const llvm::StringRef piece : file.more) stream << piece;
  stream.flush();
  std::error_code code = stream.error();
  stream.clear_error();
  return code ? WriteError(file.path, code.message()) : llvm::Error::success();
}

// A device or a pipe must be written to, not replaced.
bool IsStream(llvm::StringRef path) {
  fs::file_status status;
  return path == "-" || (!fs::status(path, status) && fs::is_other(status));
}

llvm::Error WriteStream(const OutputFile& file) {
  std::error_code code;
  llvm::raw_fd_ostream stream(file.path, code);
  return code ? WriteError(file.path, code.message()) : Write(file, stream);
}

// LLVM removes the file on a signal, but only once it has noted the name.
llvm::Expected<fs::TempFile> CreateTemporary(llvm::StringRef pattern) {
  const HeldSignals held(kInterrupts);
  return fs::TempFile::create(pattern);
}

llvm::Error Stage(const OutputFile& file, std::vector<StagedFile>& staged) {
  if (fs::is_directory(file.path)) return WriteError(file.path, "it is a directory");
  llvm::SmallString<128> destination;  // A symbolic link stays, and its target is replaced.
  if (fs::real_path(file.path, destination)) destination = file.path;
  llvm::SmallString<128> pattern = llvm::sys::path::parent_path(destination);
  llvm::sys::path::append(pattern, ".graphcc-%%%%%%%%");
  llvm::Expected<fs::TempFile> temporary = CreateTemporary(pattern);
  if (!temporary) return WriteError(file.path, llvm::toString(temporary.takeError()));
  staged.push_back({std::move(*temporary), destination.str().str()});
  llvm::raw_fd_ostream stream(staged.back().temporary.FD, /*shouldClose=*/false);
  return Write(file, stream);
}

}  // namespace

bool AreSameFile(llvm::StringRef a, llvm::StringRef b) {
  const auto folder = [](llvm::StringRef path) {
    return llvm::sys::path::has_parent_path(path) ? llvm::sys::path::parent_path(path) : ".";
  };
  return fs::equivalent(a, b) || (llvm::sys::path::filename(a) == llvm::sys::path::filename(b) &&
                                  fs::equivalent(folder(a), folder(b)));
}

llvm::Error CheckNoneIsOverwritten(llvm::ArrayRef<std::string> inputs,
                                   llvm::ArrayRef<std::string> outputs) {
  for (llvm::StringRef input : inputs) {
    for (const std::string& output : outputs) {
      if (fs::is_regular_file(output) && fs::equivalent(input, output)) {
        return llvm::createStringError("the output '" + output + "' would overwrite the input '" +
                                       input + "'");
      }
    }
  }
  return llvm::Error::success();
}

llvm::Error WriteFiles(llvm::ArrayRef<OutputFile> files) {
  // With these held, a write fails instead, and the temporary files go before the process does.
  const HeldSignals write_failures({SIGPIPE, SIGXFSZ});
  std::vector<StagedFile> staged;
  auto discard_the_rest = llvm::make_scope_exit([&] {
    for (StagedFile& file : staged) llvm::consumeError(file.temporary.discard());
  });
  for (const OutputFile& file : files) {
    if (llvm::Error error = IsStream(file.path) ? WriteStream(file) : Stage(file, staged)) {
      return error;
    }
  }
  const HeldSignals interrupts(kInterrupts);  // An object must not be left with an older header.
  for (; !staged.empty(); staged.pop_back()) {
    StagedFile& file = staged.back();
    if (llvm::Error error = file.temporary.keep(file.destination)) {
      return WriteError(file.destination, llvm::toString(std::move(error)));
    }
  }
  return llvm::Error::success();
}

}  // namespace graphcc
