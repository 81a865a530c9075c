#pragma once

#include <stddef.h>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* calloc(size_t count, size_t bytes);
extern "C" void free(void* memory);
// NOLINTEND(readability-identifier-naming)

namespace graphcc::gpu {

// Points `array` at `count` elements of zeros, unless there is no memory for them.
template <typename T>
bool AllocateZeros(T*& array, size_t count) {
  array = static_cast<T*>(calloc(count, sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
  return array != nullptr || count == 0;
}

}  // namespace graphcc::gpu
