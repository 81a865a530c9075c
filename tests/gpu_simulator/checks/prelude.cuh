// The little of CUDA's headers that the kernels here need, so that clang alone compiles them.

#pragma once

#include <__clang_cuda_builtin_vars.h>

#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))

constexpr unsigned kAll = ~0U;

DEVICE inline unsigned SharedAddress(const void* pointer) {
  return reinterpret_cast<unsigned long>((const __attribute__((address_space(3))) void*)pointer);
}

// Copies 16 bytes, of which those after `read` are zeros.
DEVICE inline void StartCopy(void* to, const void* from, int read = 16) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(SharedAddress(to)), "l"(from),
               "r"(read)
               : "memory");
}

DEVICE inline void CommitCopies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <int kGroups>
DEVICE void WaitForAllBut() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kGroups) : "memory");
}
