// Drives the pool with jobs that each read what the last one wrote, in plain memory, so that
// ThreadSanitizer sees any ordering that the pool fails to give.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <thread>
#include <vector>

#include "backends/cpu/runtime/thread_pool.h"
#include "tests/compiler/interface/programs/check.h"

namespace graphcc::cpu {
namespace {

constexpr uint32_t kMaxPieces = 97;
constexpr int kJobs = 1500;

struct Step {
  const int* from;
  int* to;
  uint32_t pieces;
  bool dawdles;
};

// Piece `i` adds to its own cell, so a piece that runs twice shows as well as one that never runs.
void Advance(void* const* buffers, void* scratch, int64_t first, int64_t end) {
  const Step& step = *static_cast<const Step*>(buffers[0]);
  EXPECT(first < end && end <= step.pieces);
  int& own = *static_cast<int*>(scratch);
  for (int64_t i = first; i < end; ++i) {
    own = step.from[step.pieces - 1 - i];
    // This lets the others in, even on one core, and sometimes puts the caller to sleep.
    if (i % 16 == 1) step.dawdles ? usleep(3000) : sched_yield();
    step.to[i] += own + 1;
  }
}

void OnNewThreads(void* /*pool*/, int32_t count, void (*work)(void*, int32_t), void* argument) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int32_t i = 0; i < count; ++i) threads.emplace_back(work, argument, i);
}

void Drive(uint32_t workers, int jobs, graphcc_parallel_for parallel_for = nullptr) {
  auto* pool = static_cast<ThreadPool*>(aligned_alloc(kLineBytes, ThreadPool::BytesFor(workers)));
  pool->Start(workers, sizeof(int), {sizeof(graphcc_options), 0, parallel_for, nullptr, nullptr});
  std::vector<int> scratch(workers);
  std::vector<int> from(kMaxPieces);
  for (int job = 0; job < jobs; ++job) {
    std::vector<int> to(kMaxPieces);
    Step step = {from.data(), to.data(), 1 + job * 7 % kMaxPieces, job % 100 == 50};
    void* buffers[] = {&step};
    pool->Run(Advance, buffers, scratch.data(), step.pieces);
    for (uint32_t i = 0; i < step.pieces; ++i) EXPECT(to[i] == from[step.pieces - 1 - i] + 1);
    from = to;
    if (job % 100 == 0) usleep(5000);  // The workers fall asleep.
  }
  pool->Stop();
  free(pool);
}

}  // namespace
}  // namespace graphcc::cpu

int main() {
  using graphcc::cpu::Drive;
  for (uint32_t workers : {2, 3, 9}) {
    Drive(workers, 0);
    Drive(workers, graphcc::cpu::kJobs / workers);
    Drive(workers, 20, graphcc::cpu::OnNewThreads);
  }
}
