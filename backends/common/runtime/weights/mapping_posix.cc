// For 64-bit Linux and macOS.

#include "backends/common/runtime/weights/mapping.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int open(const char* path, int flags, ...);
int close(int file);
int64_t lseek(int file, int64_t offset, int from);
void* mmap(void* address, size_t bytes, int protection, int flags, int file, int64_t offset);
int munmap(const void* address, size_t bytes);
}
// NOLINTEND(readability-identifier-naming)

namespace graphcc::runtime {
namespace {

// O_RDONLY | O_CLOEXEC | O_NONBLOCK. Without the last, a named pipe would wait for a writer.
#ifdef __APPLE__
constexpr int kOpenFlags = 0x1000000 | 0x4;
#else
constexpr int kOpenFlags = 0x80000 | 0x800;
#endif
constexpr int kSeekEnd = 2;
constexpr int kProtectRead = 1;
constexpr int kMapShared = 1;

bool MapOpenFile(int file, size_t most_bytes, const void*& start, uint64_t& file_bytes) {
  const int64_t end = lseek(file, 0, kSeekEnd);
  if (end < 0) return false;
  file_bytes = end;
  if (file_bytes == 0) return true;
  const size_t bytes = file_bytes < most_bytes ? file_bytes : most_bytes;
  const void* address = mmap(nullptr, bytes, kProtectRead, kMapShared, file, 0);
  if (reinterpret_cast<intptr_t>(address) == -1) return false;
  start = address;
  return true;
}

}  // namespace

bool MapFile(const char* path, size_t most_bytes, const void*& start, uint64_t& file_bytes) {
  const int file = open(path, kOpenFlags);
  if (file < 0) return false;
  const bool is_mapped = MapOpenFile(file, most_bytes, start, file_bytes);
  close(file);
  return is_mapped;
}

void UnmapFile(const void* start, size_t bytes) { munmap(start, bytes); }

}  // namespace graphcc::runtime
