#include "tests/gpu_simulator/machine/warp.h"

#include <algorithm>
#include <limits>

namespace graphcc::simulator {

Warp::Warp(Block& block, int index, const Extent& block_size)
    : block_(block),
      index_(index),
      constants_(block.constants.data()),
      local_(block.kernel.local_bytes * kWarpSize) {
  Row poison;
  poison.fill(~0U);
  registers_.resize(block.kernel.register_rows, poison);
  for (int lane = 0; lane < kWarpSize; ++lane) {
    uint32_t thread = index * kWarpSize + lane;
    if (thread < Volume(block_size)) launched_ |= Only(lane);
    for (int axis = 0; axis < 3; ++axis) {
      registers_[kThreadIndex + axis][lane] = thread % block_size[axis];
      thread /= block_size[axis];
    }
  }
}

void Warp::Start() {
  alive_ = active_ = launched_;
  next_ = 0;
  std::ranges::fill(local_, kPoison);
}

void Warp::Run() {
  const Instruction* code = block_.kernel.code.data();
  is_at_barrier_ = false;
  while (!is_at_barrier_ && ChooseGroup()) {
    do {
      const Instruction& instruction = code[next_++];
      Mask lanes = active_;
      if (instruction.guard != Instruction::kAlways) {
        const Mask is_true = LanesWhere(instruction.predicate);
        lanes &= instruction.guard == Instruction::kIfTrue ? is_true : ~is_true;
        if (lanes == 0) continue;
      }
      instruction.run(*this, instruction, lanes);
    } while (next_ < stop_at_);
  }
}

Mask Warp::LanesWhere(Slot predicate) const {
  const Row& row = *Source(predicate);
  Mask lanes = 0;
#pragma clang loop unroll(disable) vectorize(enable)
  for (int lane = 0; lane < kWarpSize; ++lane) lanes |= (row[lane] & 1) << lane;
  return lanes;
}

void Warp::SetAside(Group group) {
  active_ &= ~group.lanes;
  Interrupt();
  const auto other = std::ranges::find(groups_, group.next, &Group::next);
  if (other == groups_.end()) {
    groups_.push_back(group);
  } else {
    *other = {.next = group.next, .lanes = group.lanes | other->lanes, .is_held = false};
  }
}

bool Warp::ChooseGroup() {
  if (active_ != 0) SetAside({next_, active_, /*is_held=*/false});
  if (groups_.empty()) return false;
  const auto earliest = std::ranges::min_element(
      groups_, {}, [](const Group& group) { return std::pair(group.is_held, group.next); });
  if (earliest->is_held) {
    next_ = earliest->next + 1;
    throw Fault{FirstOf(earliest->lanes), Concat("divergent barrier: lanes ", Hex(earliest->lanes),
                                                 " wait here for lanes that wait elsewhere")};
  }
  next_ = earliest->next;
  active_ = earliest->lanes;
  groups_.erase(earliest);
  stop_at_ = std::numeric_limits<uint32_t>::max();
  for (const Group& group : groups_) {
    if (!group.is_held) stop_at_ = std::min(stop_at_, group.next);
  }
  return true;
}

void Warp::Branch(Mask lanes, uint32_t target) {
  if (lanes == active_) {
    next_ = target;
  } else {
    SetAside({target, lanes, /*is_held=*/false});
  }
}

void Warp::Exit(Mask lanes) {
  FinishCopies(lanes, 0);
  alive_ &= ~lanes;
  active_ &= ~lanes;
  for (Group& group : groups_) group.is_held = false;
  Interrupt();
}

bool Warp::Gather(Mask lanes, Mask needed) {
  if ((needed & alive_ & ~lanes) == 0) return true;
  SetAside({next_ - 1, lanes, /*is_held=*/true});
  return false;
}

void Warp::FinishCopies(Mask lanes, int64_t groups) {
  std::erase_if(pending_.copies, [&](const PendingCopies::Copy& copy) {
    if (!Has(lanes, copy.lane) || pending_.open_group[copy.lane] - copy.group < groups)
      return false;
    block_.shared.FinishCopy({index_, copy.lane}, copy.address, copy.bytes, copy.value.data());
    return true;
  });
}

}  // namespace graphcc::simulator
