// What the thread pool needs from an operating system. Each system has a file that defines these.
// A target without one has no parallel kernels, so its objects never reach them.

#pragma once

#include <stdint.h>

namespace graphcc::cpu {

using Thread = uintptr_t;

// A word that threads can sleep on. It starts as zeros.
struct Waitable {
  uint32_t word;
#ifdef _WIN32
  void* lock;
  void* condition;
#endif
};

// What a thread's function returns. Nobody reads it.
#ifdef _WIN32
using ThreadResult = uint32_t;
#else
using ThreadResult = void*;
#endif

// Returns whether the system had room for another thread.
bool StartThread(Thread& thread, ThreadResult (*main)(void* argument), void* argument);
void JoinThread(Thread thread);

// Lets another thread have this core, if one is waiting for it.
void OfferCore();

// Sleeps until WakeAll, unless the word no longer holds `value`. It may return early.
void SleepWhile(Waitable& waitable, uint32_t value);
void WakeAll(Waitable& waitable);

// Those that the calling thread may use.
int32_t CountCores();

// The number of the core that the calling thread is on.
int32_t CurrentCore();

// Moves the calling thread to another of its cores, if it has any. It stays free to come back.
void LeaveCore(int32_t core);

int64_t ProcessId();

}  // namespace graphcc::cpu
