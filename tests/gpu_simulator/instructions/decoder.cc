#include "tests/gpu_simulator/instructions/decoder.h"

#include <algorithm>
#include <cfenv>

#include "tests/gpu_simulator/instructions/lanewise.h"

namespace graphcc::simulator {
namespace {

Handler Extension(Type type) {
  return type.kind == Type::kSigned ? Lanewise([](int32_t a) -> int64_t { return a; })
                                    : Lanewise([](uint32_t a) -> uint64_t { return a; });
}

}  // namespace

Decoder::Decoder(Builder& builder, const syntax::Statement& statement)
    : builder_(builder), statement_(statement), common_{.statement = &statement} {
  std::string_view name = statement.name;
  for (size_t dot; (dot = name.rfind('.')) != name.npos; name = name.substr(0, dot)) {
    modifiers_.insert(modifiers_.begin(), name.substr(dot + 1));
  }
  opcode_ = name;
  if (statement.guard) {
    common_.guard = statement.guard->is_negated ? Instruction::kIfFalse : Instruction::kIfTrue;
    common_.predicate = Find(statement.guard->name).slot;
  }
}

void Decoder::Reject(std::string_view reason) const {
  RejectPtx(statement_.line, Concat(reason, ": ", statement_.text));
}

bool Decoder::has_float_type() const {
  return !modifiers_.empty() && TypeNamed(modifiers_.back()).value_or(kPred).is_float();
}

bool Decoder::Take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::string_view Decoder::TakeAny(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view modifier : modifiers) {
    if (Take(modifier)) return modifier;
  }
  return "";
}

Type Decoder::TakeType() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = TypeNamed(modifier); type && Take(modifier)) return *type;
  }
  Reject();
}

Space Decoder::TakeSpace() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = SpaceNamed(modifier); space && Take(modifier)) return *space;
  }
  return Space::kGeneric;
}

int Decoder::TakeRounding() {
  const std::string_view name = TakeAny({"rn", "rz", "rm", "rp"});
  if (name == "rz") return FE_TOWARDZERO;
  return name == "rm" ? FE_DOWNWARD : name == "rp" ? FE_UPWARD : FE_TONEAREST;
}

const syntax::Operand& Decoder::Operand(int index) {
  if (index >= operand_count()) Reject("too few operands");
  operands_read_ = std::max(operands_read_, index + 1);
  return statement_.operands[index];
}

std::span<const syntax::Operand> Decoder::Elements(int index, int count) {
  std::span elements(&Operand(index), 1);
  if (elements[0].kind == syntax::Operand::kList) elements = elements[0].elements;
  if (elements.size() != count) Reject(Concat("expected a list of ", count));
  return elements;
}

const Symbol& Decoder::Find(std::string_view name) {
  const Symbol* symbol = builder_.Find(name);
  if (symbol == nullptr) Reject(Concat("unknown name '", name, "'"));
  return *symbol;
}

uint64_t Decoder::Number(int index) {
  if (Operand(index).kind != syntax::Operand::kNumber) Reject("expected a number");
  return Operand(index).number;
}

Slot Decoder::Source(const syntax::Operand& operand, Type type) {
  if (operand.kind == syntax::Operand::kNumber) {
    if (type.is_float() && operand.float_bytes != type.bytes) Reject("a number of another type");
    return Constant(type == kPred ? operand.number != 0 : operand.number);
  }
  if (operand.kind != syntax::Operand::kName) Reject("expected a register or a number");
  const Symbol& symbol = Find(operand.name);
  if (symbol.bytes < type.bytes) Reject(Concat("'", operand.name, "' is too narrow"));
  if (operand.is_negated) return Compute(Lanewise([](bool a) { return !a; }), kPred, {symbol.slot});
  if (operand.number == 0) return symbol.slot;
  Expect(symbol.bytes == 8);
  return Compute(Sum(kU64), kU64, {symbol.slot, Constant(operand.number)});
}

Slot Decoder::Target(const syntax::Operand& operand, Type type) {
  if (operand.name == "_") return Temporary(type);
  if (operand.kind != syntax::Operand::kName) Reject("expected a register");
  const Symbol& symbol = Find(operand.name);
  if (symbol.slot < kThreadIndex + 3 || symbol.bytes < type.bytes) {
    Reject(Concat("'", operand.name, "' cannot hold the result"));
  }
  if (symbol.bytes == 8 && !type.is_wide()) narrow_results_.emplace_back(symbol.slot, type);
  return symbol.slot;
}

std::vector<Slot> Decoder::Sources(int index, int count, Type type) {
  std::vector<Slot> slots;
  for (const auto& element : Elements(index, count)) slots.push_back(Source(element, type));
  return slots;
}

std::vector<Slot> Decoder::Targets(int index, int count, Type type) {
  std::vector<Slot> slots;
  for (const auto& element : Elements(index, count)) slots.push_back(Target(element, type));
  return slots;
}

Slot Decoder::Base(int index) {
  const syntax::Operand& address = Operand(index);
  if (address.kind != syntax::Operand::kAddress) Reject("expected an address");
  if (address.name.empty()) return Constant(0);
  const Symbol& base = Find(address.name);
  return base.bytes == 8 ? base.slot : Compute(Extension(kU32), kU64, {base.slot});
}

Instruction& Decoder::Emit(Handler run, const std::vector<Slot>& results,
                           const std::vector<Slot>& sources) {
  Expect(run != nullptr);
  Instruction& instruction = builder_.Append(common_);
  instruction.run = run;
  instruction.result_count = results.size();
  instruction.operand_count = results.size() + sources.size();
  std::ranges::copy(sources, std::ranges::copy(results, instruction.operands.begin()).out);
  return instruction;
}

Slot Decoder::Compute(Handler run, Type result, const std::vector<Slot>& sources) {
  const Slot temporary = Temporary(result);
  Emit(run, {temporary}, sources);
  return temporary;
}

void Decoder::EmitWhole(Handler run, Type result, std::initializer_list<Type> sources) {
  std::vector<Slot> slots;
  for (const Type type : sources) slots.push_back(Source(slots.size() + 1, type));
  Emit(run, {Target(0, result)}, slots);
}

void Decoder::Finish() {
  Expect(modifiers_.empty() && operands_read_ == operand_count());
  for (const auto& [slot, type] : narrow_results_) Emit(Extension(type), {slot}, {slot});
}

}  // namespace graphcc::simulator
