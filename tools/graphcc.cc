#include <cstdio>
#include <cstdlib>
#include <variant>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/arguments.h"
#include "tools/commands.h"
#include "tools/tfcompile.h"
#include "tools/tfcompile_arguments.h"

namespace graphcc {
namespace {

// Allocates nothing, and removes any half-written file.
[[noreturn]] void Stop(const char* kind, const char* reason) {
  std::fprintf(stderr, "graphcc: %s: %s\n", kind, reason);
  llvm::sys::RunInterruptHandlers();
  std::_Exit(static_cast<int>(ExitStatus::kBadInput));
}

// Without these, LLVM aborts.
void InstallLastResorts() {
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { Stop("internal error", reason); });
  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { Stop("error", "out of memory"); });
  llvm::install_out_of_memory_new_handler();
}

ExitStatus FlushReports(ExitStatus status) {
  llvm::outs().flush();
  if (std::error_code code = llvm::outs().error()) {
    Stop("error: cannot write to standard output", code.message().c_str());
  }
  return status;
}

template <typename Flags>
ExitStatus Run(const std::variant<Flags, ExitStatus>& parsed, ExitStatus (*run)(const Flags&)) {
  if (const auto* flags = std::get_if<Flags>(&parsed)) return FlushReports(run(*flags));
  return *std::get_if<ExitStatus>(&parsed);
}

ExitStatus Main(int argc, char** argv) {
  InstallLastResorts();
  if (auto parsed = ParseTfcompileArguments(argc, argv)) return Run(*parsed, RunTfcompile);
  return Run(ParseArguments(argc, argv), RunCommand);
}

}  // namespace
}  // namespace graphcc

int main(int argc, char** argv) { return static_cast<int>(graphcc::Main(argc, argv)); }
