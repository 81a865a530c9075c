// For a target without files, whose weights can only come by pointer.

#include "backends/common/runtime/weights/mapping.h"

namespace graphcc::runtime {

bool MapFile(const char* /*path*/, size_t /*most_bytes*/, const void*& /*start*/,
             uint64_t& /*file_bytes*/) {
  return false;
}

void UnmapFile(const void* /*start*/, size_t /*bytes*/) {}

}  // namespace graphcc::runtime
