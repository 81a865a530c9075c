// What threads do together: barriers, shuffles, votes and reductions.

#include <algorithm>
#include <bit>
#include <functional>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/lanewise.h"

namespace graphcc::simulator {
namespace {

// The last operand names the lanes that each lane works with.
const Row& MembersOf(const Warp& warp, const Instruction& instruction) {
  return *warp.Source(instruction.operands[instruction.operand_count - 1]);
}

bool GatherMembers(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Row& members = MembersOf(warp, instruction);
  Mask needed = 0;
  for (const int lane : Each(lanes)) {
    if (!Has(members[lane], lane)) throw Fault{lane, "the lane is not in its own member mask"};
    needed |= members[lane];
  }
  return warp.Gather(lanes, needed);
}

// The results are all known before one is written, since the target may be a source.
void SetLanes(Warp& warp, Slot target, const Row& values, Mask lanes) {
  for (const int lane : Each(lanes)) (*warp.Target(target))[lane] = values[lane];
}

void SynchronizeWarp(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (!GatherMembers(warp, instruction, lanes)) return;
  while (lanes != 0) {
    const Mask members = MembersOf(warp, instruction)[FirstOf(lanes)] & lanes;
    warp.block().shared.SynchronizeWarp(warp.index(), members);
    lanes &= ~members;
  }
}

// The operand is each thread's vote.
void ArriveAtBarrier(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (!warp.Gather(lanes, kAllLanes)) return;
  warp.block().votes += std::popcount(warp.LanesWhere(instruction.operands[0]) & lanes);
  warp.WaitAtBarrier();
}

void CountVotes(Warp& warp, const Instruction& instruction, Mask /*lanes*/) {
  warp.Target(instruction.operands[0])->fill(warp.block().last_votes);
}

// "All are true" is decided as "none is false".
void DecodeBarrierReduction(Decoder& d) {
  const std::string_view name = d.TakeAny({"popc", "and", "or"});
  d.Expect(!name.empty() && d.Take(name == "popc" ? "u32" : "pred"));
  d.Number(1);
  const Handler is_zero = Lanewise([](uint32_t a) { return a == 0; });
  const Slot vote = d.Source(2, kPred);
  d.Emit(ArriveAtBarrier, {}, {name == "and" ? d.Compute(is_zero, kPred, {vote}) : vote});
  const Handler is_some = Lanewise([](uint32_t a) { return a != 0; });
  d.Emit(name == "popc"  ? Copy(kU32)
         : name == "and" ? is_zero
                         : is_some,
         {d.Target(0, name == "popc" ? kU32 : kPred)}, {d.Compute(CountVotes, kU32, {})});
}

// Only barriers for the whole block are known, and all its threads must run the same one.
void DecodeBarrier(Decoder& d) {
  if (d.Take("warp")) {
    d.Expect(d.Take("sync"));
    d.Emit(SynchronizeWarp, {}, {d.Source(0, kU32)});
    return;
  }
  d.Take("cta");
  d.Take("aligned");
  if (d.Take("red")) return DecodeBarrierReduction(d);
  d.Expect(d.Take("sync"));
  d.Number(0);
  d.Emit(ArriveAtBarrier, {}, {d.Constant(0)});
}

enum ShuffleMode { kUp, kDown, kButterfly, kIndex };

// shfl value|is_in_range, source, distance or lane, segment and bound, members
template <ShuffleMode kMode>
void Shuffle(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (!GatherMembers(warp, instruction, lanes)) return;
  const auto operand = [&](int index) -> const Row& {
    return *warp.Source(instruction.operands[index]);
  };
  const Row &source = operand(2), &choice = operand(3), &control = operand(4),
            &members = operand(5);
  Row values, are_in_range;
  for (const int lane : Each(lanes)) {
    const int b = choice[lane] & 31, segment = control[lane] >> 8 & 31;
    const int first = lane & segment, bound = first | (control[lane] & 31 & ~segment);
    const int wanted[] = {lane - b, lane + b, lane ^ b, first | (b & ~segment)};
    are_in_range[lane] = kMode == kUp ? wanted[kMode] >= bound : wanted[kMode] <= bound;
    const int other = are_in_range[lane] != 0 ? wanted[kMode] : lane;
    values[lane] = Has(lanes & members[lane], other) ? source[other] : ~0U;  // Undefined: poison.
  }
  SetLanes(warp, instruction.operands[0], values, lanes);
  SetLanes(warp, instruction.operands[1], are_in_range, lanes);
}

void DecodeShuffle(Decoder& d) {
  d.Expect(d.Take("sync") && d.Take("b32"));
  Handler run = nullptr;
  if (d.Take("up")) run = Shuffle<kUp>;
  if (d.Take("down")) run = Shuffle<kDown>;
  if (d.Take("bfly")) run = Shuffle<kButterfly>;
  if (d.Take("idx")) run = Shuffle<kIndex>;
  const auto targets = d.Elements(0, d.Operand(0).elements.empty() ? 1 : 2);
  d.Emit(run,
         {d.Target(targets[0], kU32),
          targets.size() == 2 ? d.Target(targets[1], kPred) : d.Temporary(kPred)},
         {d.Source(1, kU32), d.Source(2, kU32), d.Source(3, kU32), d.Source(4, kU32)});
}

// `function` takes a lane, the row of the source, and the members that are alive.
template <typename Function>
Handler OverMembers(Function /*function*/) {
  return [](Warp& warp, const Instruction& instruction, Mask lanes) {
    if (!GatherMembers(warp, instruction, lanes)) return;
    Row values;
    for (const int lane : Each(lanes)) {
      values[lane] = Function()(lane, *warp.Source(instruction.operands[1]),
                                MembersOf(warp, instruction)[lane] & lanes);
    }
    SetLanes(warp, instruction.operands[0], values, lanes);
  };
}

Mask Holding(uint32_t value, const Row& row, Mask members) {
  for (const int lane : Each(members)) {
    if (row[lane] != value) members &= ~Only(lane);
  }
  return members;
}

void DecodeVote(Decoder& d) {
  const Type type = d.TakeType();
  d.Expect(d.Take("sync"));
  Handler run = nullptr;
  if (d.Take("ballot")) {
    run = OverMembers([](int, const Row& votes, Mask all) { return Holding(1, votes, all); });
  } else if (d.Take("any")) {
    run = OverMembers([](int, const Row& votes, Mask all) { return Holding(1, votes, all) != 0; });
  } else if (d.Take("all")) {
    run = OverMembers([](int, const Row& votes, Mask all) { return Holding(0, votes, all) == 0; });
  } else if (d.Take("uni")) {
    run = OverMembers([](int lane, const Row& votes, Mask all) {
      return Holding(votes[lane], votes, all) == all;
    });
  }
  d.EmitWhole(run, type, {kPred, kU32});
}

void DecodeMatch(Decoder& d) {
  d.Expect(d.Take("any") && d.Take("sync") && d.Take("b32"));
  const auto match = [](int lane, const Row& row, Mask all) {
    return Holding(row[lane], row, all);
  };
  d.EmitWhole(OverMembers(match), kU32, {kU32, kU32});
}

template <typename T, typename Combine>
Handler Reduction(Combine /*combine*/) {
  return OverMembers([](int lane, const Row& row, Mask members) {
    T total = row[lane];
    for (const int other : Each(members & ~Only(lane)))
      total = Combine()(total, Get<T>(&row, other));
    return total;
  });
}

void DecodeReduction(Decoder& d) {
  const Type type = d.TakeType();
  d.Expect(d.Take("sync") && type.bytes == 4 && !type.is_float());
  const auto make = [&]<typename T>(T) -> Handler {
    if (d.Take("min")) return Reduction<T>([](T a, T b) { return std::min(a, b); });
    if (d.Take("max")) return Reduction<T>([](T a, T b) { return std::max(a, b); });
    if (d.Take("add")) return Reduction<uint32_t>(std::plus());
    if (d.Take("and")) return Reduction<uint32_t>(std::bit_and());
    if (d.Take("or")) return Reduction<uint32_t>(std::bit_or());
    return d.Take("xor") ? Reduction<uint32_t>(std::bit_xor()) : nullptr;
  };
  d.EmitWhole(type.kind == Type::kSigned ? make(int32_t{}) : make(uint32_t{}), type, {type, kU32});
}

constexpr Opcode kOpcodes[] = {
    {"bar", DecodeBarrier}, {"barrier", DecodeBarrier}, {"shfl", DecodeShuffle},
    {"vote", DecodeVote},   {"match", DecodeMatch},     {"redux", DecodeReduction},
};

}  // namespace

Opcodes CollectiveOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
