// Everything here is in libSystem. A thread sleeps as in the system's own std::atomic::wait.

#include "backends/cpu/runtime/system.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {
int __ulock_wait(uint32_t operation, void* address, uint64_t value, uint32_t microseconds);
int __ulock_wake(uint32_t operation, void* address, uint64_t value);
int getpid();
int pthread_create(uintptr_t* thread, const void* attributes, void* (*main)(void*), void* argument);
int pthread_join(uintptr_t thread, void** result);
int sched_yield();
long sysconf(int name);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

namespace graphcc::cpu {
namespace {

constexpr uint32_t kCompareAndWait = 1;
constexpr uint32_t kWakeAll = 0x100;
constexpr uint32_t kForever = 0;
constexpr int kProcessorsOnline = 58;

}  // namespace

bool StartThread(Thread& thread, ThreadResult (*main)(void*), void* argument) {
  return pthread_create(&thread, nullptr, main, argument) == 0;
}

void JoinThread(Thread thread) { pthread_join(thread, nullptr); }

void OfferCore() { sched_yield(); }

void SleepWhile(Waitable& waitable, uint32_t value) {
  __ulock_wait(kCompareAndWait, &waitable.word, value, kForever);
}

void WakeAll(Waitable& waitable) { __ulock_wake(kCompareAndWait | kWakeAll, &waitable.word, 0); }

int32_t CountCores() { return static_cast<int32_t>(sysconf(kProcessorsOnline)); }

// A thread cannot choose its core.
int32_t CurrentCore() { return 0; }
void LeaveCore(int32_t /*core*/) {}

int64_t ProcessId() { return getpid(); }

}  // namespace graphcc::cpu
