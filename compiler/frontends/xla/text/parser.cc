#include "compiler/frontends/xla/text/parser.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/frontends/xla/text/attributes.h"
#include "compiler/frontends/xla/text/scanner.h"
#include "compiler/frontends/xla/text/values.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace graphcc::xla {
namespace {

// Gives ids to the names of one scope. A name may be used before it is defined.
class Names {
 public:
  Names(Scanner& in, llvm::StringRef kind) : in_(in), kind_(kind) {}

  int64_t Use(llvm::StringRef name, llvm::StringRef user) {
    const auto [entry, is_new] = ids_.try_emplace(name, mentions_.size());
    if (is_new) mentions_.push_back({.name = name, .user = user});
    return entry->second;
  }

  int64_t Define(llvm::StringRef name) {
    const int64_t id = Use(name, "");
    if (mentions_[id].is_defined) in_.FailAt(name, kind_ + " '" + name + "' is defined twice");
    mentions_[id].is_defined = true;
    return id;
  }

  void CheckAllAreDefined() {
    for (const Mention& mention : mentions_) {
      if (mention.is_defined) continue;
      in_.SetInstruction(mention.user);
      return in_.FailAt(mention.name, "there is no " + kind_ + " '" + mention.name + "'");
    }
  }

 private:
  struct Mention {
    llvm::StringRef name;  // Points at the first mention in the text.
    llvm::StringRef user;
    bool is_defined = false;
  };

  Scanner& in_;
  llvm::StringRef kind_;
  llvm::StringMap<int64_t> ids_;
  std::vector<Mention> mentions_;
};

// For an attribute that names one computation, its place among the instruction's computations.
std::optional<int> CalleeIndex(llvm::StringRef attribute) {
  return llvm::StringSwitch<std::optional<int>>(attribute)
      .Cases("to_apply", "calls", "body", "select", "true_computation", 0)
      .Cases("condition", "scatter", "false_computation", 1)
      .Default(std::nullopt);
}

class Parser {
 public:
  Parser(llvm::StringRef text, mlir::StringAttr path, Module& module)
      : in_(text, path), context_(*path.getContext()), module_(module) {}

  bool ParseModule() {
    if (in_.AcceptWord("HloModule")) ParseHeader();
    ParseStackFrameIndex(*module_.mutable_stack_frame_index());
    while (!in_.Peek().empty()) ParseComputation(*module_.add_computations());
    if (module_.computations().empty()) in_.FailExpecting("a computation");
    computations_.CheckAllAreDefined();
    return in_.ok();
  }

 private:
  void ForEachAttribute(llvm::function_ref<void(llvm::StringRef name)> value) {
    while (in_.Accept(",")) {
      const llvm::StringRef name = in_.Word("an attribute");
      in_.Expect("=");
      value(name);
    }
  }

  // (1, {0})
  void ParseDonor(Donors::Entry* donor) {
    in_.Expect("(");
    donor->set_input(in_.Integer());
    in_.Expect(",");
    ParseIntegers(in_, donor->mutable_input_path());
    in_.Expect(")");
  }

  void ParseHeader() {
    in_.Name();
    ForEachAttribute([&](llvm::StringRef name) {
      if (name == "input_output_alias") {
        ParseAliases(in_, module_.mutable_input_output_alias()->mutable_entries());
      } else if (name == "buffer_donor") {
        in_.List("{}", [&] { ParseDonor(module_.mutable_buffer_donor()->add_entries()); });
      } else if (const llvm::StringRef value = in_.RawValue();
                 name == "replica_count" && value != "1") {
        in_.FailAt(name, "the module has " + value + " replicas, but graphcc runs only one");
      }
    });
  }

  // A title, then rows that are numbered from 1.
  void ParseTable(llvm::StringRef title, llvm::function_ref<void()> row) {
    if (!in_.AcceptWord(title)) return;
    while (!in_.Peek().empty() && llvm::isDigit(in_.Peek().front())) {
      in_.Integer();
      row();
    }
  }

  void ParseStackFrameIndex(StackFrameIndex& index) {
    ParseTable("FileNames", [&] { index.add_file_names(in_.String()); });
    ParseTable("FunctionNames", [&] { in_.String(); });
    ParseTable("FileLocations", [&] {
      StackFrameIndex::FileLocation* location = index.add_file_locations();
      in_.Record([&](llvm::StringRef key) {
        const int32_t value = in_.Integer32();
        if (key == "file_name_id") location->set_file_name_id(value);
        if (key == "line") location->set_line(value);
        if (key == "column") location->set_column(value);
      });
    });
    ParseTable("StackFrames", [&] {
      StackFrameIndex::StackFrame* frame = index.add_stack_frames();
      in_.Record([&](llvm::StringRef key) {
        const int32_t value = in_.Integer32();
        if (key == "file_location_id") frame->set_file_location_id(value);
      });
    });
  }

  // The long form's `(x: f32[2]) -> f32[]` repeats what the instructions say.
  void SkipSignature() {
    if (!in_.Peek().starts_with("(")) return;
    in_.RawValue();
    Shape result;
    if (in_.Accept("->")) ParseShape(in_, &result);
  }

  // Without the keyword ENTRY, the last computation is the entry. So too for instructions and ROOT.
  void ParseComputation(Computation& computation) {
    if (has_entry_ && in_.PeekWord() == "ENTRY") in_.Fail("the module has a second ENTRY");
    const bool is_entry = in_.AcceptWord("ENTRY");
    const llvm::StringRef name = in_.Name();
    computation.set_name(name.str());
    computation.set_id(computations_.Define(name));
    if (!has_entry_) module_.set_entry_computation_id(computation.id());
    has_entry_ |= is_entry;
    SkipSignature();
    ParseBody(computation);
    ForEachAttribute([&](llvm::StringRef) { in_.RawValue(); });
  }

  void ParseBody(Computation& computation) {
    Names instructions(in_, "instruction");
    bool has_root = false;
    in_.Expect("{");
    do {  // There is at least one instruction.
      if (has_root && in_.PeekWord() == "ROOT") in_.Fail("the computation has a second ROOT");
      const bool is_root = in_.AcceptWord("ROOT");
      Instruction& instruction = *computation.add_instructions();
      ParseInstruction(instruction, instructions);
      if (!has_root) computation.set_root_id(instruction.id());
      has_root |= is_root;
    } while (in_.ok() && !in_.Accept("}"));
    instructions.CheckAllAreDefined();
  }

  void ParseInstruction(Instruction& instruction, Names& instructions) {
    const mlir::FileLineColLoc position = in_.Locate(in_.Peek());
    instruction.set_line(position.getLine());
    instruction.set_column(position.getColumn());
    const llvm::StringRef name = in_.Name();
    instruction.set_name(name.str());
    instruction.set_id(instructions.Define(name));
    in_.SetInstruction(name);
    in_.Expect("=");
    ParseShape(in_, instruction.mutable_shape());
    instruction.set_opcode(in_.Word("an opcode").str());
    ParseOperands(instruction, name, instructions);
    instruction.set_largest(true);  // The one default that is not zero.
    ForEachAttribute([&](llvm::StringRef attribute) {
      if (!ParseCallees(attribute, instruction, name)) ParseAttribute(in_, attribute, instruction);
    });
    in_.SetInstruction("");
  }

  void ParseOperands(Instruction& instruction, llvm::StringRef name, Names& instructions) {
    in_.List("()", [&] {
      if (instruction.opcode() == "parameter") {
        instruction.set_parameter_number(in_.Integer());
      } else if (instruction.opcode() == "constant") {
        ParseLiteral(in_, instruction.shape(), context_, instruction.mutable_literal());
      } else {
        if (Shape repeated; AtShape(in_)) ParseShape(in_, &repeated);
        instruction.add_operand_ids(instructions.Use(in_.Name(), name));
      }
    });
  }

  // Returns false if `attribute` is not one that names computations.
  bool ParseCallees(llvm::StringRef attribute, Instruction& instruction, llvm::StringRef name) {
    IntegerList& callees = *instruction.mutable_called_computation_ids();
    if (attribute == "branch_computations" || attribute == "called_computations") {
      in_.List("{}", [&] { callees.Add(computations_.Use(in_.Name(), name)); });
      return true;
    }
    const std::optional<int> index = CalleeIndex(attribute);
    if (!index) return false;
    while (callees.size() <= *index) callees.Add(-1);
    callees.Set(*index, computations_.Use(in_.Name(), name));
    return true;
  }

  Scanner in_;
  mlir::MLIRContext& context_;
  Module& module_;
  Names computations_{in_, "computation"};
  bool has_entry_ = false;
};

}  // namespace

mlir::LogicalResult ParseModule(llvm::StringRef text, mlir::StringAttr path, Module& module) {
  return mlir::success(Parser(text, path, module).ParseModule());
}

}  // namespace graphcc::xla
