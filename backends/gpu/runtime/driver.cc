#include "backends/gpu/runtime/driver.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* dlopen(const char* file, int mode);
extern "C" void* dlsym(void* library, const char* name);
// NOLINTEND(readability-identifier-naming)

namespace graphcc::gpu::cuda {

void* Driver::OpenLibrary() {
  constexpr int kBindNow = 2;
  return dlopen("libcuda.so.1", kBindNow);
}

Driver::Symbol Driver::Find(const char* name) {
  void* address = library_ == nullptr ? nullptr : dlsym(library_, name);
  if (address == nullptr) is_complete_ = false;
  return {address};
}

const char* Driver::NameOf(Result result) const {
  const char* name = nullptr;
  return get_error_name(result, &name) == kSuccess ? name : "an unknown error";
}

}  // namespace graphcc::gpu::cuda
