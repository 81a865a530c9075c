// For 64-bit Windows, where all of this is in kernel32.

#include "backends/common/runtime/weights/mapping.h"

extern "C" {
int CloseHandle(void* handle);
void* CreateFileMappingW(void* file, void* security, uint32_t protection, uint32_t bytes_high,
                         uint32_t bytes_low, const char16_t* name);
void* CreateFileW(const char16_t* path, uint32_t access, uint32_t sharing, void* security,
                  uint32_t disposition, uint32_t flags, void* model);
int GetFileSizeEx(void* file, uint64_t* bytes);
void* MapViewOfFile(void* mapping, uint32_t access, uint32_t offset_high, uint32_t offset_low,
                    size_t bytes);
int MultiByteToWideChar(uint32_t code_page, uint32_t flags, const char* text, int bytes,
                        char16_t* wide, int capacity);
int UnmapViewOfFile(const void* start);
}

namespace graphcc::runtime {
namespace {

constexpr uint32_t kUtf8 = 65001;
constexpr uint32_t kGenericRead = 0x80000000;
constexpr uint32_t kShareReadAndDelete = 1 | 4;
constexpr uint32_t kOpenExisting = 3;
constexpr uint32_t kPageReadOnly = 2;
constexpr uint32_t kMapRead = 4;
constexpr int kMaxPathLength = 1024;

bool MapOpenFile(void* file, size_t most_bytes, const void*& start, uint64_t& file_bytes) {
  if (GetFileSizeEx(file, &file_bytes) == 0) return false;
  if (file_bytes == 0) return true;
  void* mapping = CreateFileMappingW(file, nullptr, kPageReadOnly, 0, 0, nullptr);
  if (mapping == nullptr) return false;
  start = MapViewOfFile(mapping, kMapRead, 0, 0, file_bytes < most_bytes ? file_bytes : most_bytes);
  CloseHandle(mapping);
  return start != nullptr;
}

}  // namespace

bool MapFile(const char* path, size_t most_bytes, const void*& start, uint64_t& file_bytes) {
  char16_t wide_path[kMaxPathLength];
  if (MultiByteToWideChar(kUtf8, 0, path, -1, wide_path, kMaxPathLength) == 0) return false;
  void* file =
      CreateFileW(wide_path, kGenericRead, kShareReadAndDelete, nullptr, kOpenExisting, 0, nullptr);
  if (reinterpret_cast<intptr_t>(file) == -1) return false;
  const bool is_mapped = MapOpenFile(file, most_bytes, start, file_bytes);
  CloseHandle(file);
  return is_mapped;
}

void UnmapFile(const void* start, size_t /*bytes*/) { UnmapViewOfFile(start); }

}  // namespace graphcc::runtime
