// What the thread pool needs from an operating system. Each system has a file that defines these.

#pragma once

#include <stdint.h>

namespace graphcc::cpu {

using Thread = uintptr_t;

// Returns whether the system had room for another thread.
bool StartThread(Thread& thread, void* (*main)(void* argument), void* argument);
void JoinThread(Thread thread);

// Lets another thread have this core, if one is waiting for it.
void OfferCore();

// Sleeps until WakeAll, unless `word` no longer holds `value`. It may return early.
void SleepWhile(uint32_t& word, uint32_t value);
void WakeAll(uint32_t& word);

// Those that the calling thread may use.
int32_t CountCores();

// The number of the core that the calling thread is on.
int32_t CurrentCore();

// Moves the calling thread to another of its cores, if it has any. It stays free to come back.
void LeaveCore(int32_t core);

int64_t ProcessId();

}  // namespace graphcc::cpu
