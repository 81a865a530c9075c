// Finds each Assign(variable, RestoreV2(prefix, keys, parts):i), looking through identities.
// TensorFlow 2 has these in a function that is given the variables.

#include "compiler/frontends/tensorflow/restore.h"

#include <optional>
#include <utility>

#include "compiler/frontends/lowering/expansion_budget.h"
#include "compiler/frontends/tensorflow/order.h"

namespace graphcc::tf {
namespace {

// What is known of a tensor. At most one of these is set.
struct Fact {
  std::string variable;
  const Strings* strings = nullptr;
  std::optional<CheckpointKey> restored;
};

// A list that is too short repeats its last string.
std::string Element(const Strings& strings, size_t index) {
  return strings.empty() ? "" : strings[std::min(index, strings.size() - 1)];
}

class Tracer {
 public:
  explicit Tracer(const Program& program) : program_(program) {}

  llvm::Error Visit(Function function, llvm::ArrayRef<Fact> arguments, int depth) {
    if (llvm::Error error = PruneAndSort(function)) return error;
    llvm::StringMap<Fact> facts;
    for (auto [name, fact] : llvm::zip(function.arguments, arguments)) {
      facts[name.ToString()] = fact;
    }
    for (const Node& node : function.nodes) {
      std::vector<Fact> inputs;
      inputs.reserve(node.inputs.size());
      for (const TensorName& input : node.inputs) inputs.push_back(facts.lookup(input.ToString()));
      for (auto [i, fact] : llvm::enumerate(Outputs(node, inputs))) {
        facts[node.name + ":" + std::to_string(i)] = fact;
      }
      if (node.op == "Assign" || node.op == "AssignVariableOp") Record(inputs);
      if (!node.op.ends_with("PartitionedCall") || depth == lowering::kMaxCallDepth) continue;
      for (const std::string& name : node.functions) {
        const auto callee = program_.functions.find(name);
        if (callee == program_.functions.end() || !visited_.insert(name).second) continue;
        if (llvm::Error error = Visit(callee->second, inputs, depth + 1)) return error;
      }
    }
    return llvm::Error::success();
  }

  llvm::StringMap<CheckpointKey> TakeKeys() { return std::move(keys_); }

 private:
  static std::vector<Fact> Outputs(const Node& node, llvm::ArrayRef<Fact> inputs) {
    if (node.IsVariable()) return {{.variable = node.name}};
    if (node.op == "Const") return {{.strings = node.Find<Strings>("value.strings")}};
    if (node.op == "Identity" || node.op == "IdentityN") return inputs;
    const hlo::Dims* types = node.Find<hlo::Dims>("dtypes");
    std::vector<Fact> outputs;
    if (node.op == "RestoreV2" && types && inputs.size() == 3 && inputs[1].strings &&
        inputs[2].strings) {
      for (size_t i = 0; i < types->size(); ++i) {
        outputs.push_back({.restored = CheckpointKey{Element(*inputs[1].strings, i),
                                                     Element(*inputs[2].strings, i)}});
      }
    }
    return outputs;
  }

  void Record(llvm::ArrayRef<Fact> inputs) {
    if (inputs.size() == 2 && inputs[1].restored) keys_[inputs[0].variable] = *inputs[1].restored;
  }

  const Program& program_;
  llvm::StringSet<> visited_;
  llvm::StringMap<CheckpointKey> keys_;
};

}  // namespace

llvm::Expected<llvm::StringMap<CheckpointKey>> FindCheckpointKeys(const Program& program,
                                                                  const std::string& restore_node) {
  Tracer tracer(program);
  Function restore = {.targets = {restore_node}, .nodes = program.main.nodes};
  if (llvm::Error error = tracer.Visit(std::move(restore), {}, 0)) return error;
  return tracer.TakeKeys();
}

}  // namespace graphcc::tf
