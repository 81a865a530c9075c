#include "tests/gpu_simulator/instructions/builder.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <utility>

namespace graphcc::simulator {
namespace {

constexpr uint64_t kSharedGap = 256;  // Between variables, so that an overrun is out of bounds.

uint64_t RoundUp(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

bool IsInRange(std::string_view name, const syntax::Variable& range) {
  if (!name.starts_with(range.name)) return false;
  uint64_t index = range.range;
  return std::from_chars(name.begin() + range.name.size(), name.end(), index).ptr == name.end() &&
         index < range.range;
}

template <typename Visit>
void VisitRegisters(Instruction& instruction, Visit visit) {
  if (instruction.predicate >= 0) visit(instruction.predicate, /*is_result=*/false);
  for (int i = instruction.operand_count - 1; i >= 0; --i) {
    if (instruction.operands[i] >= 0) visit(instruction.operands[i], i < instruction.result_count);
  }
}

}  // namespace

Builder::Builder(const syntax::Module& module, const Globals& globals,
                 const syntax::Function& entry)
    : module_(module), globals_(globals), kernel_{.source = &entry} {
  OpenScope();
  BindSpecialRegisters();
  carry_ = NewRegister(/*is_wide=*/false, /*is_temporary=*/false);
  dynamic_shared_ = NewConstantRows(2);
  kernel_.parameters.reserve(entry.parameters.size());
  uint64_t end = 0;
  for (const syntax::Variable& parameter : entry.parameters) {
    kernel_.parameters.push_back({RoundUp(end, parameter.alignment), parameter.bytes()});
    const Region& region = kernel_.parameters.back();
    Bind(parameter.name, {Space::kParameter, Constant(region.start), 8, &region});
    end = region.end();
  }
}

void Builder::BindSpecialRegisters() {
  static constexpr std::string_view kThreadNames[] = {"%tid.x", "%tid.y", "%tid.z"};
  static constexpr std::string_view kLaunchNames[kLaunchRows] = {
      "%ctaid.x", "%ctaid.y",  "%ctaid.z",  "%ntid.x",  "%ntid.y",
      "%ntid.z",  "%nctaid.x", "%nctaid.y", "%nctaid.z"};
  for (const std::string_view name : kThreadNames) {
    Bind(name, {Space::kRegister, NewRegister(/*is_wide=*/false, /*is_temporary=*/false), 4});
  }
  for (const std::string_view name : kLaunchNames) {
    Bind(name, {Space::kRegister, NewConstantRows(1), 4});
  }
  const auto bind_by_lane = [&](std::string_view name, auto value) {
    Bind(name, {Space::kRegister, NewConstantRows(1), 4});
    for (int lane = 0; lane < kWarpSize; ++lane) kernel_.constants.back()[lane] = value(lane);
  };
  bind_by_lane("%laneid", [](int lane) { return lane; });
  bind_by_lane("%lanemask_lt", [](int lane) { return Only(lane) - 1; });
  bind_by_lane("WARP_SZ", [](int) { return kWarpSize; });
}

void Builder::Declare(const syntax::Variable& variable) {
  if (variable.range != 0) {
    scopes_.back().ranges.push_back(&variable);
  } else {
    Bind(variable.name, Allocate(variable));
  }
}

// The module's variables take room only in the kernels that use them.
const Symbol* Builder::Find(std::string_view name) {
  for (auto& scope : std::views::reverse(scopes_)) {
    if (auto found = scope.symbols.find(name); found != scope.symbols.end()) return &found->second;
    for (const syntax::Variable* range : scope.ranges) {
      if (IsInRange(name, *range)) return &(scope.symbols[name] = Allocate(*range));
    }
  }
  const auto variable = std::ranges::find(module_.variables, name, &syntax::Variable::name);
  if (variable == module_.variables.end()) return nullptr;
  return &(scopes_.front().symbols[name] = Allocate(*variable));
}

// An odd multiple of the alignment, so that a kernel cannot rely on more than it declares.
uint64_t Builder::NextSharedAddress(uint64_t alignment) const {
  const uint64_t end = kernel_.shared_variables.empty() ? 0 : kernel_.shared_variables.back().end();
  return RoundUp(end + kSharedGap, 2 * alignment) + alignment;
}

Symbol Builder::Allocate(const syntax::Variable& variable) {
  switch (variable.space) {
    case Space::kRegister:
      return {Space::kRegister, NewRegister(variable.type.is_wide(), /*is_temporary=*/false),
              variable.type.bytes};
    case Space::kGlobal:
      Require(globals_.contains(variable.name), Result::kInvalidPtx);
      return {Space::kGlobal, Constant(globals_.at(variable.name))};
    case Space::kShared:
      if (variable.count == 0) {
        dynamic_alignment_ = std::max(dynamic_alignment_, variable.alignment);
        return {Space::kShared, dynamic_shared_};
      }
      kernel_.shared_variables.push_back({NextSharedAddress(variable.alignment), variable.bytes()});
      return {Space::kShared, Constant(kernel_.shared_variables.back().start)};
    default: {  // The parameters of calls are in local memory too.
      const uint64_t start = RoundUp(kernel_.local_bytes, variable.alignment);
      kernel_.local_bytes = start + variable.bytes();
      return {Space::kLocal, Constant(start)};
    }
  }
}

Slot Builder::NewRegister(bool is_wide, bool is_temporary) {
  registers_.push_back({is_wide, is_temporary});
  return registers_.size() - 1;
}

Slot Builder::NewConstantRows(int count) {
  const Slot row = kernel_.constants.size();
  kernel_.constants.resize(row + count);
  return ~row;
}

void Builder::FillConstant(Slot slot, uint64_t bits) {
  kernel_.constants[~slot].fill(bits);
  kernel_.constants[~slot + 1].fill(bits >> 32);
}

Slot Builder::Constant(uint64_t bits) {
  const auto [entry, is_new] = constants_.try_emplace(bits);
  if (is_new) FillConstant(entry->second = NewConstantRows(2), bits);
  return entry->second;
}

Slot Builder::ParameterAt(uint64_t offset, int bytes) {
  const Slot slot = NewConstantRows(bytes / 4);
  for (int i = 0; i < bytes / 4; ++i)
    kernel_.parameter_words.push_back({offset + 4 * i, ~slot + i});
  return slot;
}

void Builder::NoteSharedAccess(int bytes) {
  kernel_.narrowest_shared_access = std::min(kernel_.narrowest_shared_access, bytes);
}

Label Builder::NewLabel() {
  labels_.emplace_back();
  return labels_.size() - 1;
}

Instruction& Builder::Append(const Instruction& instruction) {
  return kernel_.code.emplace_back(instruction);
}

// Compilers give every value its own register, which would not fit the host's cache. So those that
// are set and used up between two labels take turns in the same rows.
void Builder::AssignRows() {
  struct Life {
    int last_use = -1;
    int stretch = -1;  // Counted in labels.
    bool is_brief = false;
    Slot row = -1;
  };
  std::vector<Life> lives(registers_.size());
  std::ranges::sort(labels_);
  for (int i = 0, stretch = 0; i < kernel_.code.size(); ++i) {
    while (stretch < labels_.size() && labels_[stretch] <= i) ++stretch;
    const bool is_guarded = kernel_.code[i].guard != Instruction::kAlways;
    VisitRegisters(kernel_.code[i], [&](Slot slot, bool is_result) {
      Life& life = lives[slot];
      life.is_brief = life.last_use < 0
                          ? is_result && (!is_guarded || registers_[slot].is_temporary)
                          : life.is_brief && life.stretch == stretch;
      life.last_use = i;
      life.stretch = stretch;
    });
  }

  for (int axis = 0; axis < 3; ++axis) lives[kThreadIndex + axis].row = kernel_.register_rows++;
  std::vector<Slot> free_rows[2];  // Narrow, and wide.
  for (int i = 0; i < kernel_.code.size(); ++i) {
    std::vector<Slot> used;
    VisitRegisters(kernel_.code[i], [&](Slot& slot, bool /*is_result*/) {
      Life& life = lives[slot];
      const bool is_wide = registers_[slot].is_wide;
      if (life.row < 0 && life.is_brief && !free_rows[is_wide].empty()) {
        life.row = free_rows[is_wide].back();
        free_rows[is_wide].pop_back();
      } else if (life.row < 0) {
        life.row = std::exchange(kernel_.register_rows, kernel_.register_rows + 1 + is_wide);
      }
      used.push_back(std::exchange(slot, life.row));
    });
    for (const Slot slot : used) {
      if (lives[slot].last_use == i && std::exchange(lives[slot].is_brief, false)) {
        free_rows[registers_[slot].is_wide].push_back(lives[slot].row);
      }
    }
  }
}

Kernel Builder::Finish() {
  for (const auto& [index, label] : branches_) kernel_.code[index].immediate = labels_[label];
  kernel_.dynamic_shared_start = NextSharedAddress(dynamic_alignment_);
  FillConstant(dynamic_shared_, kernel_.dynamic_shared_start);
  AssignRows();
  return std::move(kernel_);
}

}  // namespace graphcc::simulator
