#include "hlo/evaluator/host_memory.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace graphcc::hlo {
namespace {

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

uint64_t LimitInFile(llvm::StringRef path) {
  const auto file = llvm::MemoryBuffer::getFileAsStream(path);
  uint64_t bytes = 0;
  return !file || (*file)->getBuffer().trim().getAsInteger(10, bytes) ? kUnlimited : bytes;
}

uint64_t MemoryLimit() {
  struct sysinfo machine = {};
  rlimit addresses = {};
  if (sysinfo(&machine) != 0 || getrlimit(RLIMIT_AS, &addresses) != 0) return kUnlimited;
  // A container sees its own limit in one of these.
  const uint64_t resident = std::min({uint64_t{machine.totalram} * machine.mem_unit,
                                      LimitInFile("/sys/fs/cgroup/memory.max"),
                                      LimitInFile("/sys/fs/cgroup/memory/memory.limit_in_bytes")});
  return std::min<uint64_t>(resident + machine.totalswap * machine.mem_unit, addresses.rlim_cur);
}

}  // namespace

llvm::Error CheckFitsInMemory(double bytes) {
  constexpr double kGibibyte = 1 << 30;
  const auto limit = static_cast<double>(MemoryLimit());
  if (bytes <= limit) return llvm::Error::success();
  return llvm::createStringError(
      llvm::formatv("it needs {0:f1} GiB of memory, but this process can have only {1:f1} GiB",
                    bytes / kGibibyte, limit / kGibibyte));
}

}  // namespace graphcc::hlo
