#include "compiler/frontends/vhlo/rehearsal.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"

namespace graphcc::vhlo {
namespace {

void LimitGrowth(uint64_t bytes) {
  uint64_t pages_in_use = 0;
  rlimit limit{};
  if (!(std::ifstream("/proc/self/statm") >> pages_in_use) || getrlimit(RLIMIT_AS, &limit) != 0) {
    return;
  }
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages_in_use * getpagesize() + bytes);
  setrlimit(RLIMIT_AS, &limit);
}

void LimitTime(uint64_t seconds) {
  const rlimit limit = {seconds, seconds};
  setrlimit(RLIMIT_CPU, &limit);
}

// No message, stack trace or core file.
void DieQuietlyOnFaults() {
  llvm::sys::unregisterHandlers();
  close(STDERR_FILENO);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
}

// An exception must end the copy, not carry it back to the caller.
[[noreturn]] void Rehearse(llvm::function_ref<void()> action, Allowance allowance) noexcept {
  DieQuietlyOnFaults();
  LimitGrowth(allowance.memory_bytes);
  LimitTime(allowance.cpu_seconds);
  action();
  _exit(EXIT_SUCCESS);
}

}  // namespace

bool SurvivesRehearsal(llvm::function_ref<void()> action, Allowance allowance) {
  const pid_t child = fork();
  if (child < 0) return true;
  if (child == 0) Rehearse(action, allowance);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return status == 0;
}

}  // namespace graphcc::vhlo
