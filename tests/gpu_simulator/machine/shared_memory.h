// A block's shared memory, which checks every access.
//
// A clock ticks at each barrier. Each cell of memory remembers who last wrote it, who has read it
// since, and when. Two accesses race if one is a write and no barrier that both threads took part
// in lies between them, so a race is found whichever of them happens to run first. Atomics do not
// race with each other, nor do writes of the same value.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tests/gpu_simulator/machine/kernel.h"

namespace graphcc::simulator {

struct Thread {
  int warp;
  int lane;
};

class SharedMemory {
 public:
  SharedMemory(const Kernel& kernel, uint64_t dynamic_bytes, int warp_count);

  void StartBlock() { block_start_ = last_barrier_ = ++now_; }
  void SynchronizeBlock() { last_barrier_ = ++now_; }
  void SynchronizeWarp(int warp, Mask lanes);

  // The caller makes the access, through the pointer.
  uint8_t* Read(Thread thread, uint32_t address, int bytes);
  uint8_t* Write(Thread thread, uint32_t address, int bytes, const uint8_t* value);
  uint8_t* Update(Thread thread, uint32_t address, int bytes);

  // An asynchronous copy may land at any time between these two, so nothing may touch its target.
  void StartCopy(Thread thread, uint32_t address, int bytes, const uint8_t* value);
  void FinishCopy(Thread thread, uint32_t address, int bytes, const uint8_t* value);

 private:
  static constexpr uint8_t kSeveralWarps = 0xff;

  struct Accesses {
    uint32_t time = 0;  // Of the latest.
    Mask lanes = 0;
    uint8_t warp = 0;
    bool are_atomic = false;
  };

  struct Cell {
    Accesses writes;
    Accesses reads;
    uint32_t copies_in_flight = 0;
  };

  // [a][b] is a time before which all that lane b did is visible to lane a.
  using Clocks = PerLane<PerLane<uint32_t>>;

  template <typename Visit>
  uint8_t* VisitCells(Thread thread, uint32_t address, int bytes, Visit visit);

  // The lanes whose accesses are not known to come before what `thread` does now.
  Mask Concurrent(const Accesses& accesses, Thread thread) const;
  void Add(Accesses& accesses, Thread thread) const;
  void CheckReadable(const Cell& cell, Thread thread, uint32_t address) const;
  void CheckWritable(const Cell& cell, Thread thread, uint32_t address, const uint8_t* value) const;
  void CheckOrder(const Accesses& accesses, std::string_view verb, Thread thread,
                  uint32_t address) const;

  std::vector<Region> regions_;
  int cell_shift_;  // A cell is as large as the kernel's narrowest access.
  std::vector<uint8_t> bytes_;
  std::vector<Cell> cells_;
  std::vector<Clocks> clocks_;  // Empty until a warp synchronises.
  int warp_count_;
  uint32_t now_ = 0;
  uint32_t block_start_ = 0;
  uint32_t last_barrier_ = 0;
};

}  // namespace graphcc::simulator
