// A PTX module as it is written. The names point into its text.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tests/gpu_simulator/ptx/types.h"

namespace graphcc::simulator {

using Extent = std::array<uint32_t, 3>;

inline uint64_t Volume(const Extent& extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; }

namespace syntax {

struct Operand {
  enum Kind {
    kName,     // %r1, !%p1
    kNumber,   // -1, 0f3F800000
    kAddress,  // [%rd1+4]
    kList,     // {%r1, %r2}, (param0, param1), %r1|%p1
  };

  Kind kind;
  std::string_view name;
  uint64_t number = 0;  // Its bits, or the offset from a name.
  int float_bytes = 0;  // 4 for 0f, and 8 for 0d.
  bool is_negated = false;
  std::vector<Operand> elements;
};

struct Variable {
  uint64_t bytes() const { return count * type.bytes; }

  Space space;
  Type type;
  std::string_view name;
  uint64_t alignment = 0;
  uint64_t count = 1;  // 0 for `name[]`.
  uint64_t range = 0;  // `%r<3>` declares %r0, %r1 and %r2.
  std::vector<uint64_t> initial_values;
};

struct Statement {
  enum Kind { kInstruction, kLabel, kBranchTargets, kDeclaration, kOpenScope, kCloseScope };

  Kind kind;
  int line = 0;
  std::string_view text;
  std::string_view name;  // The opcode with its modifiers, or the label.
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  std::vector<Variable> variables;
};

struct Function {
  std::string_view name;
  bool is_entry = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<Extent> most_threads;      // .maxntid
  std::optional<Extent> required_threads;  // .reqntid
  std::vector<Statement> body;
};

struct Module {
  int target = 0;  // 80 for sm_80.
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

Module Parse(std::string_view text);

}  // namespace syntax
}  // namespace graphcc::simulator
