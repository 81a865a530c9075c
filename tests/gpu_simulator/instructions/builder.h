// Collects a kernel's instructions, and gives its registers, constants and variables their places.

#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tests/gpu_simulator/machine/kernel.h"

namespace graphcc::simulator {

// What a name stands for: a register, or a constant that holds an address in `space`.
struct Symbol {
  Space space;
  Slot slot;
  int bytes = 8;
  const Region* kernel_parameter = nullptr;
};

// The addresses of a module's global variables.
using Globals = std::unordered_map<std::string_view, uint64_t>;

using Label = int;

class Builder {
 public:
  Builder(const syntax::Module& module, const Globals& globals, const syntax::Function& entry);

  void OpenScope() { scopes_.emplace_back(); }
  void CloseScope() { scopes_.pop_back(); }
  void Declare(const syntax::Variable& variable);
  void Bind(std::string_view name, Symbol symbol) { scopes_.back().symbols[name] = symbol; }
  // Null if the name is not declared.
  const Symbol* Find(std::string_view name);

  // A temporary lives within one statement.
  Slot NewRegister(bool is_wide, bool is_temporary);
  Slot Constant(uint64_t bits);
  Slot ParameterAt(uint64_t offset, int bytes);
  Slot carry() const { return carry_; }
  void NoteSharedAccess(int bytes);

  Label NewLabel();
  void Place(Label label) { labels_[label] = kernel_.code.size(); }
  Instruction& Append(const Instruction& instruction);
  // Makes the latest instruction's immediate the label's place.
  void AimAt(Label label) { branches_.emplace_back(kernel_.code.size() - 1, label); }

  Kernel Finish();

 private:
  struct Scope {
    std::unordered_map<std::string_view, Symbol> symbols;
    std::vector<const syntax::Variable*> ranges;
  };

  struct Register {
    bool is_wide;
    bool is_temporary;
  };

  Slot NewConstantRows(int count);
  void FillConstant(Slot slot, uint64_t bits);
  void BindSpecialRegisters();
  Symbol Allocate(const syntax::Variable& variable);
  uint64_t NextSharedAddress(uint64_t alignment) const;
  void AssignRows();

  const syntax::Module& module_;
  const Globals& globals_;
  Kernel kernel_;
  std::vector<Scope> scopes_;
  std::vector<Register> registers_;  // Until Finish, a register's slot is an index here.
  std::unordered_map<uint64_t, Slot> constants_;
  std::vector<size_t> labels_;
  std::vector<std::pair<size_t, Label>> branches_;
  Slot carry_;
  Slot dynamic_shared_;
  uint64_t dynamic_alignment_ = 16;
};

}  // namespace graphcc::simulator
