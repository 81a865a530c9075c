// Only kernel32 is used, which every Windows program links. WaitOnAddress would need another
// library, so a sleeper waits on a condition variable instead.

#include <stddef.h>

#include "backends/cpu/runtime/system.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void AcquireSRWLockExclusive(void** lock);
int CloseHandle(uintptr_t handle);
uintptr_t CreateThread(void* attributes, size_t stack_bytes, uint32_t (*main)(void*),
                       void* argument, uint32_t flags, uint32_t* id);
uintptr_t GetCurrentProcess();
int GetProcessAffinityMask(uintptr_t process, uint64_t* allowed, uint64_t* present);
void ReleaseSRWLockExclusive(void** lock);
int SleepConditionVariableSRW(void** condition, void** lock, uint32_t milliseconds, uint32_t flags);
int SwitchToThread();
uint32_t WaitForSingleObject(uintptr_t handle, uint32_t milliseconds);
void WakeAllConditionVariable(void** condition);
}
// NOLINTEND(readability-identifier-naming)

namespace graphcc::cpu {
namespace {

constexpr uint32_t kForever = UINT32_MAX;

}  // namespace

bool StartThread(Thread& thread, ThreadResult (*main)(void*), void* argument) {
  thread = CreateThread(nullptr, /*stack_bytes=*/0, main, argument, /*flags=*/0, nullptr);
  return thread != 0;
}

void JoinThread(Thread thread) {
  WaitForSingleObject(thread, kForever);
  CloseHandle(thread);
}

void OfferCore() { SwitchToThread(); }

void SleepWhile(Waitable& waitable, uint32_t value) {
  AcquireSRWLockExclusive(&waitable.lock);
  if (__atomic_load_n(&waitable.word, __ATOMIC_RELAXED) == value) {
    SleepConditionVariableSRW(&waitable.condition, &waitable.lock, kForever, /*flags=*/0);
  }
  ReleaseSRWLockExclusive(&waitable.lock);
}

// Once the lock has been free, each thread that saw the old word is asleep.
void WakeAll(Waitable& waitable) {
  AcquireSRWLockExclusive(&waitable.lock);
  ReleaseSRWLockExclusive(&waitable.lock);
  WakeAllConditionVariable(&waitable.condition);
}

// The mask is of one group of at most 64 cores. It is empty once a process spans several groups.
int32_t CountCores() {
  uint64_t allowed = 0;
  uint64_t present = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) == 0) return 1;
  return allowed == 0 ? 64 : __builtin_popcountll(allowed);
}

// Placing threads is left to the system.
int32_t CurrentCore() { return 0; }
void LeaveCore(int32_t /*core*/) {}

// There is no fork to notice.
int64_t ProcessId() { return 0; }

}  // namespace graphcc::cpu
