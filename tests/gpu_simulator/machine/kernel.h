// A kernel, decoded into the form that warps run. Calls are inlined, and one statement of the PTX
// may become several instructions.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tests/gpu_simulator/machine/lanes.h"
#include "tests/gpu_simulator/ptx/syntax.h"

namespace graphcc::simulator {

// 32 bits for each lane. A 64-bit value takes two rows, the low half first, and a predicate is 0
// or 1.
struct alignas(64) Row : PerLane<uint32_t> {};

// Where an operand is: row `slot` of the warp's registers, or row `~slot` of the constants.
using Slot = int32_t;

// The rows that a launch fills, each followed by those for y and z.
inline constexpr Slot kThreadIndex = 0;
inline constexpr int kBlockIndexRow = 0;
inline constexpr int kBlockSizeRow = 3;
inline constexpr int kGridSizeRow = 6;
inline constexpr int kLaunchRows = 9;

class Warp;
struct Instruction;

// Runs an instruction for some lanes, of which there is at least one.
using Handler = void (*)(Warp&, const Instruction&, Mask);

struct Instruction {
  enum Guard : uint8_t { kAlways, kIfTrue, kIfFalse };

  Handler run;
  Guard guard = kAlways;
  Space space = Space::kGeneric;
  uint8_t result_count = 0;
  uint8_t operand_count = 0;
  Slot predicate = -1;
  int64_t immediate = 0;  // A branch's target, an address's offset, or whatever else `run` needs.
  std::array<Slot, 14> operands;  // The results come first.
  const syntax::Statement* statement;
};

struct Region {
  bool Holds(uint64_t address, uint64_t size) const {
    return address - start < bytes && size <= bytes - (address - start);
  }
  uint64_t end() const { return start + bytes; }

  uint64_t start = 0;
  uint64_t bytes = 0;
};

struct Kernel {
  // A launch copies four bytes of its parameters to a constant row.
  struct ParameterWord {
    uint64_t offset;
    int row;
  };

  const syntax::Function* source;
  std::vector<Instruction> code;
  int register_rows = 0;
  std::vector<Row> constants;
  std::vector<Region> parameters;
  std::vector<ParameterWord> parameter_words;
  uint64_t local_bytes = 0;
  std::vector<Region> shared_variables;
  uint64_t dynamic_shared_start = 0;
  int narrowest_shared_access = 16;  // In bytes.
};

}  // namespace graphcc::simulator
