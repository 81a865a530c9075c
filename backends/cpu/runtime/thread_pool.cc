#include "backends/cpu/runtime/thread_pool.h"

#include "backends/cpu/runtime/processor.h"

namespace graphcc::cpu {
namespace {

// A pause takes some 30 ns. Waking a thread costs about as much as 2,000 of them.
constexpr uint32_t kPausesBeforeSleep = 8192;
constexpr uint32_t kPausesPerOffer = 256;

constexpr uint32_t kAsleep = 1;

// Generations count up from 1, and start again before they reach the second of these.
constexpr uint32_t kNoGeneration = 0;
constexpr uint32_t kStopping = UINT32_MAX >> 1;

}  // namespace

uint32_t ThreadPool::Signal::Read() const {
  return __atomic_load_n(&state_.word, __ATOMIC_ACQUIRE) >> 1;
}

void ThreadPool::Signal::Set(uint32_t value) {
  if ((__atomic_exchange_n(&state_.word, value << 1, __ATOMIC_RELEASE) & kAsleep) != 0)
    WakeAll(state_);
}

void ThreadPool::Signal::Reset(uint32_t value) {
  __atomic_store_n(&state_.word, value << 1, __ATOMIC_RELAXED);
}

void ThreadPool::Signal::CountDown(uint32_t amount) {
  if (__atomic_sub_fetch(&state_.word, amount << 1, __ATOMIC_RELEASE) == kAsleep) WakeAll(state_);
}

uint32_t ThreadPool::Signal::AwaitChange(uint32_t value, bool offer_core) {
  for (uint32_t pauses = 1; pauses < kPausesBeforeSleep; ++pauses) {
    if (const uint32_t now = Read(); now != value) return now;
    Pause();
    if (offer_core && pauses % kPausesPerOffer == 0) OfferCore();
  }
  const uint32_t marked = value << 1 | kAsleep;
  while (true) {
    if (const uint32_t now = Read(); now != value) return now;
    // If the value has changed meanwhile, this leaves it alone and there is no sleep.
    uint32_t unmarked = value << 1;
    __atomic_compare_exchange_n(&state_.word, &unmarked, marked, /*weak=*/false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    SleepWhile(state_, marked);
  }
}

// Chunks shrink as the share does, so that there are few and yet the workers end together. A worker
// that slept through whole jobs does no harm here: whatever it takes belongs to the present one.
ThreadPool::Chunk ThreadPool::Worker::Take(bool is_owner) {
  uint64_t seen = __atomic_load_n(&share, __ATOMIC_RELAXED);
  while (true) {
    Chunk rest = __builtin_bit_cast(Chunk, seen);
    if (rest.first == rest.end) return rest;
    Chunk taken = rest;
    if (is_owner) {
      rest.first = taken.end = rest.first + (rest.end - rest.first + 3) / 4;
    } else {
      rest.end = taken.first = rest.end - (rest.end - rest.first + 1) / 2;
    }
    if (__atomic_compare_exchange_n(&share, &seen, __builtin_bit_cast(uint64_t, rest),
                                    /*weak=*/true, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
      return taken;
    }
  }
}

// Works until nothing is left of one share, and returns how many pieces that was.
uint32_t ThreadPool::Drain(uint32_t self, uint32_t owner) {
  Chunk chunk = workers()[owner].Take(self == owner);
  if (chunk.first == chunk.end) return 0;
  const uint64_t own_mode = FloatMode();
  if (job_.float_mode != own_mode) SetFloatMode(job_.float_mode);
  uint32_t done = 0;
  for (; chunk.first != chunk.end; chunk = workers()[owner].Take(self == owner)) {
    job_.work(job_.buffers, job_.scratch + self * scratch_bytes_, chunk.first, chunk.end);
    done += chunk.end - chunk.first;
  }
  if (job_.float_mode != own_mode) SetFloatMode(own_mode);
  return done;
}

void ThreadPool::Help(uint32_t self) {
  const uint32_t participants = __atomic_load_n(&participants_, __ATOMIC_RELAXED);
  if (self >= participants) return;
  uint32_t owner = self;
  do {
    if (const uint32_t done = Drain(self, owner)) unfinished_.CountDown(done);
    if (++owner == participants) owner = 0;
  } while (owner != self && unfinished_.Read() != 0);
}

void ThreadPool::Run(Work work, void* const* buffers, void* scratch, uint32_t pieces) {
  const uint32_t participants = pieces < worker_count_ ? pieces : worker_count_;
  job_ = {work, buffers, static_cast<char*>(scratch), FloatMode()};
  __atomic_store_n(&participants_, participants, __ATOMIC_RELAXED);
  if (has_core_for_each_) __atomic_store_n(&callers_core_, CurrentCore(), __ATOMIC_RELAXED);
  unfinished_.Reset(pieces);
  Chunk share = {0, 0};
  for (uint64_t i = 0; i < participants; ++i) {
    share = {share.end, static_cast<uint32_t>((i + 1) * pieces / participants)};
    __atomic_store_n(&workers()[i].share, __builtin_bit_cast(uint64_t, share), __ATOMIC_RELEASE);
  }

  if (parallel_for_ != nullptr) {
    const auto help = [](void* pool, int32_t self) { static_cast<ThreadPool*>(pool)->Help(self); };
    return parallel_for_(callers_pool_, static_cast<int32_t>(participants), help, this);
  }
  last_generation_ = last_generation_ + 1 == kStopping ? 1 : last_generation_ + 1;
  generation_.Set(last_generation_);
  Help(0);
  // Offering the core could lose it to another program for a whole time slice.
  for (uint32_t left = unfinished_.Read(); left != 0;) {
    left = unfinished_.AwaitChange(left, /*offer_core=*/false);
  }
}

// The system often starts or wakes a thread on its waker's core while another stands idle, and can
// take a tenth of a second to part them.
void ThreadPool::AvoidCallersCore() {
  if (!has_core_for_each_) return;
  const int32_t core = __atomic_load_n(&callers_core_, __ATOMIC_RELAXED);
  if (core == CurrentCore()) LeaveCore(core);
}

ThreadResult ThreadPool::WorkerMain(void* worker) {
  ThreadPool& pool = *static_cast<Worker*>(worker)->pool;
  const auto self = static_cast<uint32_t>(static_cast<Worker*>(worker) - pool.workers());
  pool.AvoidCallersCore();
  uint32_t seen = kNoGeneration;
  while ((seen = pool.generation_.AwaitChange(seen, /*offer_core=*/true)) != kStopping) {
    pool.AvoidCallersCore();
    pool.Help(self);
  }
  return {};
}

void ThreadPool::Start(uint32_t count, uint64_t scratch_bytes, const graphcc_options& options) {
  *this = {};
  scratch_bytes_ = scratch_bytes;
  process_ = ProcessId();
  parallel_for_ = options.parallel_for;
  callers_pool_ = options.pool;
  for (uint32_t i = 0; i < count; ++i) workers()[i] = {.share = 0, .pool = this, .thread = 0};
  if (parallel_for_ != nullptr) {
    worker_count_ = count;
    return;
  }
  has_core_for_each_ = count <= static_cast<uint32_t>(CountCores());
  callers_core_ = CurrentCore();
  // If the system runs out of threads, those that did start do the work.
  for (worker_count_ = 1; worker_count_ < count; ++worker_count_) {
    Worker& worker = workers()[worker_count_];
    if (!StartThread(worker.thread, WorkerMain, &worker)) break;
  }
}

void ThreadPool::Stop() {
  // The child of a fork has none of the threads.
  if (parallel_for_ != nullptr || ProcessId() != process_) return;
  generation_.Set(kStopping);
  for (uint32_t i = 1; i < worker_count_; ++i) JoinThread(workers()[i].thread);
}

}  // namespace graphcc::cpu
