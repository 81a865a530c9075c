#include <stddef.h>

#include "backends/cpu/runtime/system.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int getpid();
int pthread_create(uintptr_t* thread, const void* attributes, void* (*main)(void*), void* argument);
int pthread_join(uintptr_t thread, void** result);
int sched_getaffinity(int thread, size_t bytes, void* cores);
int sched_getcpu();
int sched_setaffinity(int thread, size_t bytes, const void* cores);
int sched_yield();
long syscall(long number, ...);
}
// NOLINTEND(readability-identifier-naming)

namespace graphcc::cpu {
namespace {

#ifdef __x86_64__
constexpr long kFutex = 202;
#else
constexpr long kFutex = 98;
#endif
constexpr long kPrivateWait = 128;
constexpr long kPrivateWake = 129;

// The most that Linux can be configured for.
constexpr int kMaxCores = 8192;
using CoreSet = uint64_t[kMaxCores / 64];

}  // namespace

bool StartThread(Thread& thread, void* (*main)(void*), void* argument) {
  return pthread_create(&thread, nullptr, main, argument) == 0;
}

void JoinThread(Thread thread) { pthread_join(thread, nullptr); }

void OfferCore() { sched_yield(); }

void SleepWhile(Waitable& waitable, uint32_t value) {
  syscall(kFutex, &waitable.word, kPrivateWait, static_cast<long>(value), /*timeout*/ nullptr);
}

void WakeAll(Waitable& waitable) { syscall(kFutex, &waitable.word, kPrivateWake, long{INT32_MAX}); }

int32_t CountCores() {
  CoreSet cores = {};
  if (sched_getaffinity(0, sizeof(cores), cores) != 0) return 1;
  int32_t count = 0;
  for (uint64_t word : cores) count += __builtin_popcountll(word);
  return count;
}

int32_t CurrentCore() { return sched_getcpu(); }

void LeaveCore(int32_t core) {
  CoreSet cores = {};
  if (core < 0 || core >= kMaxCores || sched_getaffinity(0, sizeof(cores), cores) != 0) return;
  const uint64_t word = cores[core / 64];
  cores[core / 64] &= ~(uint64_t{1} << core % 64);
  if (sched_setaffinity(0, sizeof(cores), cores) != 0) return;
  cores[core / 64] = word;
  sched_setaffinity(0, sizeof(cores), cores);
}

int64_t ProcessId() { return getpid(); }

}  // namespace graphcc::cpu
