#include "tests/gpu_simulator/instructions/program.h"

#include <algorithm>
#include <unordered_map>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/machine/warp.h"

namespace graphcc::simulator {
namespace {

using syntax::Statement;

void Branch(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.Branch(lanes, instruction.immediate);
}

void BranchIfEqual(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Row &a = *warp.Source(instruction.operands[0]), &b = *warp.Source(instruction.operands[1]);
  for (const int lane : Each(lanes)) {
    if (a[lane] != b[lane]) lanes &= ~Only(lane);
  }
  if (lanes != 0) warp.Branch(lanes, instruction.immediate);
}

void Exit(Warp& warp, const Instruction& /*instruction*/, Mask lanes) { warp.Exit(lanes); }

void Trap(Warp& /*warp*/, const Instruction& /*instruction*/, Mask lanes) {
  throw Fault{FirstOf(lanes), "trap"};
}

const Opcode* FindOpcode(const Decoder& decoder) {
  for (const Opcodes opcodes :
       {decoder.has_float_type() ? FloatOpcodes() : IntegerOpcodes(), MoveOpcodes(), BitOpcodes(),
        MemoryOpcodes(), ConversionOpcodes(), CollectiveOpcodes(), MatrixOpcodes()}) {
    const auto found = std::ranges::find(opcodes, decoder.opcode(), &Opcode::name);
    if (found != opcodes.end()) return &*found;
  }
  return nullptr;
}

// Decodes a function's body in the place of a call to it.
class Inliner {
 public:
  Inliner(const syntax::Module& module, Builder& builder, const syntax::Function& function,
          const Inliner* caller)
      : module_(module),
        builder_(builder),
        function_(function),
        caller_(caller),
        end_(builder.NewLabel()) {}

  void DecodeBody() {
    for (const Statement& statement : function_.body) {
      if (statement.kind == Statement::kBranchTargets) tables_[statement.name] = &statement;
      if (statement.kind != Statement::kLabel) continue;
      if (!labels_.emplace(statement.name, builder_.NewLabel()).second) {
        RejectPtx(statement.line, Concat("a second label '", statement.name, "'"));
      }
    }
    for (const Statement& statement : function_.body) Decode(statement);
    builder_.Place(end_);
  }

 private:
  void Decode(const Statement& statement) {
    switch (statement.kind) {
      case Statement::kOpenScope:
        return builder_.OpenScope();
      case Statement::kCloseScope:
        return builder_.CloseScope();
      case Statement::kLabel:
        return builder_.Place(labels_.at(statement.name));
      case Statement::kDeclaration:
        for (const syntax::Variable& variable : statement.variables) builder_.Declare(variable);
        return;
      case Statement::kBranchTargets:
        return;
      case Statement::kInstruction:
        Decoder d(builder_, statement);
        const Opcode* opcode = FindOpcode(d);
        opcode != nullptr ? opcode->decode(d) : DecodeControl(d, statement);
        d.Finish();
    }
  }

  void AimAt(Decoder& d, std::string_view label) {
    if (!labels_.contains(label)) d.Reject("unknown label");
    builder_.AimAt(labels_.at(label));
  }

  void DecodeControl(Decoder& d, const Statement& statement) {
    d.Take("uni");
    if (d.opcode() == "bra") {
      d.Emit(Branch);
      AimAt(d, d.Operand(0).name);
    } else if (d.opcode() == "brx" && d.Take("idx") && tables_.contains(d.Operand(1).name)) {
      int index = 0;
      for (const syntax::Operand& label : tables_.at(d.Operand(1).name)->operands) {
        d.Emit(BranchIfEqual, {}, {d.Source(0, kU32), d.Constant(index++)});
        AimAt(d, label.name);
      }
      d.Emit(Trap);
    } else if (d.opcode() == "ret" && caller_ != nullptr) {
      d.Emit(Branch);
      builder_.AimAt(end_);
    } else if (d.opcode() == "ret" || d.opcode() == "exit") {
      d.Emit(Exit);
    } else if (d.opcode() == "trap") {
      d.Emit(Trap);
    } else {
      d.Expect(d.opcode() == "call" && !statement.guard);
      DecodeCall(d);
    }
  }

  // call (results), name, (arguments)
  void DecodeCall(Decoder& d) {
    const int name_index = d.Operand(0).kind == syntax::Operand::kList ? 1 : 0;
    const auto callee =
        std::ranges::find(module_.functions, d.Operand(name_index).name, &syntax::Function::name);
    if (callee == module_.functions.end()) d.Reject("call of an undefined function");
    for (const Inliner* active = this; active != nullptr; active = active->caller_) {
      if (&active->function_ == &*callee) d.Reject("recursive call");
    }
    builder_.OpenScope();
    if (name_index == 1) BindAll(d, 0, callee->results);
    if (name_index + 1 < d.operand_count()) BindAll(d, name_index + 1, callee->parameters);
    Inliner(module_, builder_, *callee, this).DecodeBody();
    builder_.CloseScope();
  }

  void BindAll(Decoder& d, int index, const std::vector<syntax::Variable>& variables) {
    const auto operands = d.Elements(index, variables.size());
    for (size_t i = 0; i < variables.size(); ++i) {
      builder_.Bind(variables[i].name, d.Find(operands[i].name));
    }
  }

  const syntax::Module& module_;
  Builder& builder_;
  const syntax::Function& function_;
  const Inliner* caller_;
  Label end_;
  std::unordered_map<std::string_view, Label> labels_;
  std::unordered_map<std::string_view, const Statement*> tables_;
};

}  // namespace

Kernel DecodeKernel(const syntax::Module& module, const Globals& globals,
                    const syntax::Function& entry) {
  Builder builder(module, globals, entry);
  Inliner(module, builder, entry, nullptr).DecodeBody();
  builder.Append({.run = Exit, .statement = &entry.body.back()});
  return builder.Finish();
}

}  // namespace graphcc::simulator
