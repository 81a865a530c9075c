// Turns one statement into instructions. An opcode's function takes the modifiers that it knows and
// reads the operands. Whatever it leaves makes the instruction unknown, so nothing is ignored.

#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "tests/gpu_simulator/instructions/builder.h"

namespace graphcc::simulator {

class Decoder {
 public:
  Decoder(Builder& builder, const syntax::Statement& statement);

  Builder& builder() const { return builder_; }
  std::string_view opcode() const { return opcode_; }
  bool has_float_type() const;

  bool Has(std::string_view modifier) const {
    return std::ranges::count(modifiers_, modifier) != 0;
  }
  bool Take(std::string_view modifier);
  // The one that is there, or "".
  std::string_view TakeAny(std::initializer_list<std::string_view> modifiers);
  Type TakeType();
  Space TakeSpace();
  // As <cfenv> numbers them. The default is to the nearest.
  int TakeRounding();

  int operand_count() const { return statement_.operands.size(); }
  const syntax::Operand& Operand(int index);
  // The `count` operands in a list, or the one operand.
  std::span<const syntax::Operand> Elements(int index, int count);
  const Symbol& Find(std::string_view name);
  uint64_t Number(int index);

  Slot Source(const syntax::Operand& operand, Type type);
  Slot Source(int index, Type type) { return Source(Operand(index), type); }
  Slot Target(const syntax::Operand& operand, Type type);
  Slot Target(int index, Type type) { return Target(Operand(index), type); }
  // The same for each of Elements(index, count).
  std::vector<Slot> Sources(int index, int count, Type type);
  std::vector<Slot> Targets(int index, int count, Type type);
  // The 64-bit base of an address. The operand's number is its offset.
  Slot Base(int index);
  Slot Temporary(Type type) { return builder_.NewRegister(type.is_wide(), /*is_temporary=*/true); }
  Slot Constant(uint64_t bits) { return builder_.Constant(bits); }

  Instruction& Emit(Handler run, const std::vector<Slot>& results = {},
                    const std::vector<Slot>& sources = {});
  // Emits `run` into a new temporary.
  Slot Compute(Handler run, Type result, const std::vector<Slot>& sources);
  // Emits `run` for the statement's operands, which have these types.
  void EmitWhole(Handler run, Type result, std::initializer_list<Type> sources);
  void Finish();

  [[noreturn]] void Reject(std::string_view reason = "unknown instruction") const;
  void Expect(bool is_known) const {
    if (!is_known) Reject();
  }

 private:
  Builder& builder_;
  const syntax::Statement& statement_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  int operands_read_ = 0;
  Instruction common_;
  std::vector<std::pair<Slot, Type>> narrow_results_;  // In 64-bit registers.
};

struct Opcode {
  std::string_view name;
  void (*decode)(Decoder&);
};

using Opcodes = std::span<const Opcode>;

Opcodes IntegerOpcodes();
Opcodes BitOpcodes();
Opcodes FloatOpcodes();  // For statements with a float type.
Opcodes MoveOpcodes();
Opcodes ConversionOpcodes();
Opcodes MemoryOpcodes();
Opcodes CollectiveOpcodes();
Opcodes MatrixOpcodes();

}  // namespace graphcc::simulator
