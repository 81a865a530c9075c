// Shares the pieces of one kernel after another among workers. The caller is worker 0.
//
// Each worker has a contiguous share of the pieces, the same from kernel to kernel, so that what it
// wrote is still in its cache. It takes chunks from the front of its share, and then from the back
// of the others'. Nobody waits for a worker, only for a chunk that has been taken: one that is
// asleep, late, or missing after a fork just loses its share.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "backends/common/abi/types.h"
#include "backends/cpu/runtime/system.h"

namespace graphcc::cpu {

using Work = void (*)(void* const* buffers, void* scratch, int64_t first_piece, int64_t end_piece);

// Processors fetch cache lines in pairs. This is also a multiple of the workspace's alignment.
inline constexpr size_t kLineBytes = 128;

// It lives in memory that its owner allocates, of BytesFor(workers), and has no constructor.
class ThreadPool {
 public:
  static size_t BytesFor(uint32_t workers) { return sizeof(ThreadPool) + workers * sizeof(Worker); }

  // Starts threads for `count` workers, unless `options` lends the caller's own.
  void Start(uint32_t count, uint64_t scratch_bytes, const graphcc_options& options);
  void Stop();

  // Returns when all pieces are done. Worker `i` gets the scratch at `i * scratch_bytes`.
  void Run(Work work, void* const* buffers, void* scratch, uint32_t pieces);

 private:
  // A number that threads wait on. Its lowest bit says that one of them may be asleep.
  class Signal {
   public:
    uint32_t Read() const;
    void Set(uint32_t value);         // Wakes any sleeper.
    void Reset(uint32_t value);       // While nobody waits.
    void CountDown(uint32_t amount);  // Wakes any sleeper on reaching zero.
    uint32_t AwaitChange(uint32_t value, bool offer_core);

   private:
    Waitable state_;
  };

  struct Chunk {
    uint32_t first;
    uint32_t end;
  };

  struct alignas(kLineBytes) Worker {
    // Empty if nothing is left of the share.
    Chunk Take(bool is_owner);

    uint64_t share;  // The Chunk that nobody has taken yet.
    ThreadPool* pool;
    Thread thread;
  };

  // Only a worker that holds a chunk may read this: the job cannot end until it reports back.
  struct Job {
    Work work;
    void* const* buffers;
    char* scratch;
    uint64_t float_mode;
  };

  static ThreadResult WorkerMain(void* worker);
  Worker* workers() { return reinterpret_cast<Worker*>(this + 1); }
  void AvoidCallersCore();
  void Help(uint32_t self);
  uint32_t Drain(uint32_t self, uint32_t owner);

  uint32_t worker_count_;
  bool has_core_for_each_;
  uint64_t scratch_bytes_;
  int64_t process_;
  graphcc_parallel_for parallel_for_;
  void* callers_pool_;

  alignas(kLineBytes) Job job_;
  uint32_t participants_;  // The workers that have a share.
  uint32_t last_generation_;
  int32_t callers_core_;
  alignas(kLineBytes) Signal generation_;
  alignas(kLineBytes) Signal unfinished_;
};

}  // namespace graphcc::cpu
