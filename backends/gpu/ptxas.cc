#include "backends/gpu/ptxas.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc::gpu {
namespace {

std::string ReadOrEmpty(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : "";
}

// One run of ptxas. It starts at once, so that those for several architectures overlap.
class Job {
 public:
  Job(llvm::StringRef ptxas, const std::string& source, int architecture)
      : name_("sm_" + std::to_string(architecture)),
        cubin_(source + "." + name_),
        log_(cubin_ + ".log"),
        process_(llvm::sys::ExecuteNoWait(ptxas, {ptxas, "-arch", name_, source, "-o", cubin_},
                                          /*Env=*/std::nullopt, {"", log_, log_},
                                          /*MemoryLimit=*/0, &failure_)) {}

  llvm::Expected<std::string> Finish(llvm::StringRef ptxas) {
    if (process_.Pid != llvm::sys::ProcessInfo::InvalidPid &&
        llvm::sys::Wait(process_, /*SecondsToWait=*/std::nullopt, &failure_).ReturnCode == 0) {
      if (std::string cubin = ReadOrEmpty(cubin_); !cubin.empty()) return cubin;
    }
    const std::string messages = ReadOrEmpty(log_) + failure_;
    return llvm::createStringError(ptxas + " made no cubin for " + name_ + ": " +
                                   llvm::StringRef(messages).split('\n').first +
                                   "; with --ptxas none, the object holds only PTX");
  }

 private:
  std::string name_;
  std::string cubin_;
  std::string log_;
  std::string failure_;
  llvm::sys::ProcessInfo process_;
};

}  // namespace

std::string FindPtxas() {
  if (const std::optional<std::string> home = llvm::sys::Process::GetEnv("CUDA_HOME")) {
    std::string path = *home + "/bin/ptxas";
    if (llvm::sys::fs::can_execute(path)) return path;
  }
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName("ptxas");
  return path ? *path : "";
}

llvm::Expected<std::vector<std::string>> Assemble(llvm::StringRef ptxas, llvm::StringRef ptx,
                                                  llvm::ArrayRef<int> architectures) {
  llvm::SmallString<128> folder;
  if (const std::error_code code = llvm::sys::fs::createUniqueDirectory("graphcc", folder)) {
    return llvm::createStringError("cannot make a temporary folder for ptxas: " + code.message());
  }
  const auto remove =
      llvm::make_scope_exit([&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  const std::string source = (folder + "/kernels.ptx").str();
  if (llvm::Error error = llvm::writeToOutput(source, [&](llvm::raw_ostream& file) {
        file << ptx;
        return llvm::Error::success();
      })) {
    return error;
  }

  std::vector<Job> jobs;
  jobs.reserve(architectures.size());
  for (const int architecture : architectures) jobs.emplace_back(ptxas, source, architecture);
  std::vector<std::string> cubins(jobs.size());
  llvm::Error errors = llvm::Error::success();
  for (auto [job, cubin] : llvm::zip_equal(jobs, cubins)) {
    errors = llvm::joinErrors(std::move(errors), job.Finish(ptxas).moveInto(cubin));
  }
  if (errors) return errors;
  return cubins;
}

}  // namespace graphcc::gpu
