// A warp runs each instruction for all the lanes that have reached it. Lanes that branch apart form
// groups, and the group that is earliest in the code runs first, until it catches up with another.
// An instruction that needs absent lanes holds its group back until they come.

#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "tests/gpu_simulator/machine/global_memory.h"
#include "tests/gpu_simulator/machine/kernel.h"
#include "tests/gpu_simulator/machine/shared_memory.h"

namespace graphcc::simulator {

// What the warps of a block have in common.
struct Block {
  const Kernel& kernel;
  GlobalMemory& global;
  SharedMemory shared;
  std::vector<uint8_t> parameters;
  std::vector<Row> constants;
  uint32_t votes = 0;       // For the barrier that warps are arriving at.
  uint32_t last_votes = 0;  // For the one that they have passed.
};

// The asynchronous copies that a warp has not waited for.
struct PendingCopies {
  struct Copy {
    int lane;
    int64_t group;
    uint32_t address;
    int bytes;
    Bytes value;
  };

  std::vector<Copy> copies;
  PerLane<int64_t> open_group = {};
};

template <typename T>
using BitsOf =
    std::conditional_t<sizeof(T) == 8, uint64_t,
                       std::conditional_t<sizeof(T) == 4, uint32_t,
                                          std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>>;

template <typename T>
T Get(const Row* rows, int lane) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(uint64_t{rows[1][lane]} << 32 | rows[0][lane]);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(rows[0][lane]);
  } else {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(rows[0][lane]));
  }
}

// A narrow integer is extended to 32 bits.
template <typename T>
void Set(Row* rows, int lane, T value) {
  if constexpr (std::is_integral_v<T>) {
    rows[0][lane] = static_cast<uint32_t>(value);  // NOLINT(bugprone-signed-char-misuse)
  } else {
    rows[0][lane] = std::bit_cast<BitsOf<T>>(value);
  }
  if constexpr (sizeof(T) == 8) rows[1][lane] = std::bit_cast<uint64_t>(value) >> 32;
}

class Warp {
 public:
  Warp(Block& block, int index, const Extent& block_size);

  // Returns to the top of the kernel, for a new block.
  void Start();
  // Runs until the warp is at a block's barrier, or has exited.
  void Run();

  Block& block() const { return block_; }
  int index() const { return index_; }
  Mask alive() const { return alive_; }
  bool is_whole() const { return alive_ == launched_; }
  const Instruction& instruction() const { return block_.kernel.code[next_ - 1]; }

  const Row* Source(Slot slot) const { return slot >= 0 ? &registers_[slot] : &constants_[~slot]; }
  Row* Target(Slot slot) { return &registers_[slot]; }
  Mask LanesWhere(Slot predicate) const;
  uint8_t* local(int lane) { return local_.data() + lane * block_.kernel.local_bytes; }
  PendingCopies& pending() { return pending_; }

  void Branch(Mask lanes, uint32_t target);
  void Exit(Mask lanes);
  // Whether `lanes` has all of `needed` that are alive. If not, they run the instruction again
  // later.
  bool Gather(Mask lanes, Mask needed);
  void WaitAtBarrier() { is_at_barrier_ = true, Interrupt(); }
  // Lands the copies of `lanes`, but for those in their latest `groups`. The open one counts.
  void FinishCopies(Mask lanes, int64_t groups);

 private:
  struct Group {
    uint32_t next;
    Mask lanes;
    bool is_held;
  };

  void Interrupt() { stop_at_ = 0; }
  void SetAside(Group group);
  bool ChooseGroup();

  Block& block_;
  int index_;
  const Row* constants_;
  std::vector<Row> registers_;
  std::vector<uint8_t> local_;
  PendingCopies pending_;
  Mask launched_ = 0;
  Mask alive_ = 0;
  Mask active_ = 0;
  uint32_t next_ = 0;
  uint32_t stop_at_ = 0;  // Where the active lanes meet or pass another group.
  bool is_at_barrier_ = false;
  std::vector<Group> groups_;  // The lanes that are alive but not active.
};

}  // namespace graphcc::simulator
