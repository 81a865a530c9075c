#include "tests/gpu_simulator/machine/shared_memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace graphcc::simulator {
namespace {

[[noreturn, gnu::noinline]] void Report(Thread thread, std::string_view problem, uint32_t address,
                                        Result result = Result::kLaunchFailed) {
  throw Fault{thread.lane, Concat(problem, ", at shared address ", Hex(address)), result};
}

void CheckNoCopy(uint32_t copies_in_flight, Thread thread, uint32_t address) {
  if (copies_in_flight != 0) {
    Report(thread, "race with an asynchronous copy that has not been waited for", address);
  }
}

}  // namespace

SharedMemory::SharedMemory(const Kernel& kernel, uint64_t dynamic_bytes, int warp_count)
    : regions_(kernel.shared_variables),
      cell_shift_(std::countr_zero<unsigned>(kernel.narrowest_shared_access)),
      warp_count_(warp_count) {
  if (dynamic_bytes != 0) regions_.push_back({kernel.dynamic_shared_start, dynamic_bytes});
  if (regions_.empty()) return;
  bytes_.resize(regions_.back().end(), kPoison);
  cells_.resize(bytes_.size() >> cell_shift_);
}

void SharedMemory::SynchronizeWarp(int warp, Mask lanes) {
  clocks_.resize(warp_count_);
  Clocks& clocks = clocks_[warp];
  PerLane<uint32_t> joined = {};
  ++now_;
  for (const int lane : Each(lanes)) {
    for (int other = 0; other < kWarpSize; ++other) {
      joined[other] = std::max(joined[other], clocks[lane][other]);
    }
    joined[lane] = now_;
  }
  for (const int lane : Each(lanes)) clocks[lane] = joined;
}

template <typename Visit>
uint8_t* SharedMemory::VisitCells(Thread thread, uint32_t address, int bytes, Visit visit) {
  if (std::ranges::none_of(regions_, [&](Region region) { return region.Holds(address, bytes); })) {
    Report(thread, "out-of-bounds access", address, Result::kIllegalAddress);
  }
  Cell* cell = &cells_[address >> cell_shift_];
  for (int offset = 0; offset < bytes; offset += 1 << cell_shift_) visit(*cell++, offset);
  return &bytes_[address];
}

inline Mask SharedMemory::Concurrent(const Accesses& accesses, Thread thread) const {
  if (accesses.time < last_barrier_) return 0;
  if (accesses.warp != thread.warp) return accesses.lanes;
  Mask lanes = accesses.lanes & ~Only(thread.lane);
  if (accesses.time == now_ || clocks_.empty()) return lanes;
  for (const int lane : Each(lanes)) {
    if (accesses.time < clocks_[thread.warp][thread.lane][lane]) lanes &= ~Only(lane);
  }
  return lanes;
}

// An access that comes before this one need not be remembered.
inline void SharedMemory::Add(Accesses& accesses, Thread thread) const {
  const Mask others = Concurrent(accesses, thread);
  accesses.warp = others == 0 || accesses.warp == thread.warp ? thread.warp : kSeveralWarps;
  accesses.lanes = others | Only(thread.lane);
  accesses.time = now_;
}

void SharedMemory::CheckOrder(const Accesses& accesses, std::string_view verb, Thread thread,
                              uint32_t address) const {
  const Mask others = Concurrent(accesses, thread);
  if (others == 0) return;
  const std::string who = accesses.warp == kSeveralWarps
                              ? "several warps"
                              : Concat("thread ", accesses.warp * kWarpSize + FirstOf(others));
  Report(thread, Concat("race with ", verb, " by ", who), address);
}

inline void SharedMemory::CheckReadable(const Cell& cell, Thread thread, uint32_t address) const {
  CheckNoCopy(cell.copies_in_flight, thread, address);
  if (cell.writes.time < block_start_) Report(thread, "read of unwritten memory", address);
}

void SharedMemory::CheckWritable(const Cell& cell, Thread thread, uint32_t address,
                                 const uint8_t* value) const {
  if (Concurrent(cell.writes, thread) != 0) {
    const bool agrees = std::memcmp(&bytes_[address], value, 1 << cell_shift_) == 0;
    if (!agrees || cell.writes.are_atomic) CheckOrder(cell.writes, "a write", thread, address);
  } else if (Concurrent(cell.reads, thread) != 0) {
    CheckOrder(cell.reads, "a read", thread, address);
  }
}

uint8_t* SharedMemory::Read(Thread thread, uint32_t address, int bytes) {
  return VisitCells(thread, address, bytes, [&](Cell& cell, int offset) {
    CheckReadable(cell, thread, address + offset);
    if (const Accesses& writes = cell.writes; writes.time >= last_barrier_) {
      const bool wrote_the_same = !writes.are_atomic && Has(writes.lanes, thread.lane) &&
                                  (writes.warp == thread.warp || writes.warp == kSeveralWarps);
      if (!wrote_the_same) CheckOrder(writes, "a write", thread, address + offset);
    }
    Add(cell.reads, thread);
  });
}

uint8_t* SharedMemory::Write(Thread thread, uint32_t address, int bytes, const uint8_t* value) {
  return VisitCells(thread, address, bytes, [&](Cell& cell, int offset) {
    CheckNoCopy(cell.copies_in_flight, thread, address + offset);
    CheckWritable(cell, thread, address + offset, value + offset);
    Add(cell.writes, thread);
    cell.writes.are_atomic = false;
  });
}

uint8_t* SharedMemory::Update(Thread thread, uint32_t address, int bytes) {
  return VisitCells(thread, address, bytes, [&](Cell& cell, int offset) {
    CheckReadable(cell, thread, address + offset);
    if (!cell.writes.are_atomic) CheckOrder(cell.writes, "a write", thread, address + offset);
    CheckOrder(cell.reads, "a read", thread, address + offset);
    Add(cell.writes, thread);
    cell.writes.are_atomic = true;
  });
}

void SharedMemory::StartCopy(Thread thread, uint32_t address, int bytes, const uint8_t* value) {
  VisitCells(thread, address, bytes, [&](Cell& cell, int offset) {
    CheckWritable(cell, thread, address + offset, value + offset);
    ++cell.copies_in_flight;
  });
}

void SharedMemory::FinishCopy(Thread thread, uint32_t address, int bytes, const uint8_t* value) {
  uint8_t* target = VisitCells(thread, address, bytes, [&](Cell& cell, int offset) {
    --cell.copies_in_flight;
    CheckWritable(cell, thread, address + offset, value + offset);
    Add(cell.writes, thread);
    cell.writes.are_atomic = false;
  });
  std::memcpy(target, value, bytes);
}

}  // namespace graphcc::simulator
