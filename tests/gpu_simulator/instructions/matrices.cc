// The tensor cores' instructions, mma and ldmatrix. PTX leaves the order and the rounding of a
// product's sums open. Here they are made in f64, and rounded once.

#include <algorithm>
#include <cstring>
#include <iterator>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/float_formats.h"
#include "tests/gpu_simulator/instructions/fragments.h"
#include "tests/gpu_simulator/machine/access.h"

namespace graphcc::simulator {
namespace {

bool GatherWholeWarp(Warp& warp, Mask lanes) {
  if (warp.alive() != kAllLanes) throw Fault{FirstOf(lanes), "the instruction needs all 32 lanes"};
  return warp.Gather(lanes, kAllLanes);
}

struct Tf32 {};

// Element `i` of the fragment whose registers start at `slots`.
template <typename T>
float ElementOf(const Warp& warp, const Slot* slots, int lane, int i) {
  if constexpr (std::is_same_v<T, Tf32>) {
    return std::bit_cast<float>((*warp.Source(slots[i]))[lane] & ~0x1fffU);
  } else {
    return Widen(T{static_cast<uint16_t>((*warp.Source(slots[i / 2]))[lane] >> 16 * (i % 2))});
  }
}

template <typename T, int kDepth>
void MultiplyMatrices(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (!GatherWholeWarp(warp, lanes)) return;
  constexpr bool kIsTf32 = std::is_same_v<T, Tf32>;
  constexpr int kRegistersOfB = kDepth / (kIsTf32 ? 4 : 8);
  const Slot *d_slots = instruction.operands.data(), *a_slots = d_slots + 4,
             *b_slots = a_slots + 2 * kRegistersOfB, *c_slots = b_slots + kRegistersOfB;
  double a[16][kDepth], b[kDepth][8], sums[16][8];
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (int i = 0; i < kDepth / 2; ++i) {
      const auto [row, column] = kIsTf32 ? InATf32(lane, i) : InA16Bit(lane, i);
      a[row][column] = ElementOf<T>(warp, a_slots, lane, i);
    }
    for (int i = 0; i < kDepth / 4; ++i) {
      const auto [row, column] = kIsTf32 ? InBTf32(lane, i) : InB16Bit(lane, i);
      b[row][column] = ElementOf<T>(warp, b_slots, lane, i);
    }
    for (int i = 0; i < 4; ++i) {
      const auto [row, column] = InAccumulator(lane, i);
      sums[row][column] = Get<float>(warp.Source(c_slots[i]), lane);
    }
  }
  for (int k = 0; k < kDepth; ++k) {
    for (int row = 0; row < 16; ++row) {
      for (int column = 0; column < 8; ++column) sums[row][column] += a[row][k] * b[k][column];
    }
  }
  for (int i = 0; i < 4; ++i) {
    Row* target = warp.Target(d_slots[i]);
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const auto [row, column] = InAccumulator(lane, i);
      Set(target, lane, Narrow<float>(sums[row][column]));
    }
  }
}

constexpr struct {
  std::string_view shape;
  std::string_view type;
  int registers_of_b;
  Handler run;
} kProducts[] = {
    {"m16n8k16", "f16", 2, MultiplyMatrices<F16, 16>},
    {"m16n8k8", "f16", 1, MultiplyMatrices<F16, 8>},
    {"m16n8k16", "bf16", 2, MultiplyMatrices<Bf16, 16>},
    {"m16n8k8", "bf16", 1, MultiplyMatrices<Bf16, 8>},
    {"m16n8k8", "tf32", 2, MultiplyMatrices<Tf32, 8>},
    {"m16n8k4", "tf32", 1, MultiplyMatrices<Tf32, 4>},
};

void DecodeProduct(Decoder& d) {
  for (const auto& [shape, type, registers_of_b, run] : kProducts) {
    if (!d.Has(shape) || !d.Has(type)) continue;
    const std::string_view modifiers[] = {"sync", "aligned", shape, "row", "col",
                                          "f32",  type,      type,  "f32"};
    for (const std::string_view modifier : modifiers) d.Expect(d.Take(modifier));
    std::vector<Slot> sources;
    int index = 1;
    for (const int count : {2 * registers_of_b, registers_of_b, 4}) {
      std::ranges::copy(d.Sources(index++, count, kU32), std::back_inserter(sources));
    }
    d.Emit(run, d.Targets(0, 4, kU32), sources);
    return;
  }
  d.Reject();
}

template <bool kIsTransposed>
void LoadMatrices(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (!GatherWholeWarp(warp, lanes)) return;
  const int count = instruction.result_count;
  const Access access = {Access::kRead, instruction.space, instruction.operands[count],
                         instruction.immediate, 16};
  const PerLane<uint8_t*> rows = Locate(warp, access, kAllLanes >> (kWarpSize - 8 * count));
  for (int matrix = 0; matrix < count; ++matrix) {
    Row& target = *warp.Target(instruction.operands[matrix]);
    for (int lane = 0; lane < kWarpSize; ++lane) {
      uint16_t halves[2];
      for (int half = 0; half < 2; ++half) {
        const auto [row, column] = InLoadedRows(lane, 2 * matrix + half, kIsTransposed);
        std::memcpy(&halves[half], rows[row] + 2 * column, 2);
      }
      target[lane] = std::bit_cast<uint32_t>(halves);
    }
  }
}

void DecodeLoadMatrices(Decoder& d) {
  for (const std::string_view modifier : {"sync", "aligned", "m8n8", "b16"}) {
    d.Expect(d.Take(modifier));
  }
  const int count = d.Take("x4") ? 4 : d.Take("x2") ? 2 : 1;
  d.Expect(count > 1 || d.Take("x1"));
  Instruction& instruction = d.Emit(d.Take("trans") ? LoadMatrices<true> : LoadMatrices<false>,
                                    d.Targets(0, count, kU32), {d.Base(1)});
  instruction.space = d.TakeSpace();
  instruction.immediate = d.Operand(1).number;
}

constexpr Opcode kOpcodes[] = {{"mma", DecodeProduct}, {"ldmatrix", DecodeLoadMatrices}};

}  // namespace

Opcodes MatrixOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
