#include "compiler/frontends/tensorflow/variables.h"

#include <map>
#include <optional>
#include <utility>

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/restore.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;
using Fate = Variable::Fate;

// What tf.compat.v1.train.Saver calls it.
constexpr char kUsualRestoreNode[] = "save/restore_all";

constexpr size_t kMaxNamedVariables = 20;

std::string DefaultCheckpoint(Container container, StringRef model_path) {
  if (container != Container::kSavedModel) {
    return model_path.consume_back(".meta") ? model_path.str() : "";
  }
  llvm::SmallString<256> prefix = model_path;
  if (!llvm::sys::fs::is_directory(prefix)) llvm::sys::path::remove_filename(prefix);
  llvm::sys::path::append(prefix, "variables", "variables");
  return prefix.str().str();
}

llvm::Error CheckValue(const Variable& variable, mlir::Type element) {
  const auto agree = [](int64_t size, int64_t declared) {
    return declared < 0 || size == declared;
  };
  if (variable.value.element_type() == element &&
      (!variable.shape || std::ranges::equal(variable.value.shape(), *variable.shape, agree))) {
    return llvm::Error::success();
  }
  return createStringError("the variable '" + variable.tensor.node + "' is " +
                           DataTypeName(variable.type) +
                           (variable.shape ? FormatInts(*variable.shape) : "") +
                           ", but the checkpoint has " + hlo::FormatType(variable.value.type()));
}

llvm::Error SettleInput(Variable& variable, Access access) {
  if (variable.fate == Fate::kInputIfUsed) {
    variable.fate = variable.is_used ? Fate::kInput : Fate::kEmpty;
  }
  if (!variable.is_configured) variable.is_read_only = access != Access::kWrite;
  if (!variable.is_read_only || access != Access::kWrite) return llvm::Error::success();
  return createStringError("the variable '" + variable.tensor.node +
                           "' is readonly in the config, but the graph writes it");
}

}  // namespace

Expected<std::vector<Variable>> ListVariables(const Function& graph, const Choice& choice,
                                              const Strings& names) {
  std::map<std::string, Variable> rest;
  for (const Node& node : graph.nodes) {
    if (!node.IsVariable()) continue;
    Variable& variable = rest[node.name] = {DescribeVariable(node)};
    variable.is_reference = node.op != "VarHandleOp";
  }
  for (const Endpoint& feed : choice.feeds) {
    if (feed.tensor.index == 0) rest.erase(feed.tensor.node);
  }

  std::vector<Variable> variables;
  const auto take_input = [&](const std::string& node) -> Variable& {
    variables.push_back(std::move(rest.extract(node).mapped()));
    variables.back().fate = Fate::kInput;
    return variables.back();
  };
  for (const Endpoint& configured : choice.variables) {
    Variable& variable = take_input(configured.tensor.node);
    static_cast<Endpoint&>(variable) = configured;
    variable.is_configured = true;
  }
  const bool wants_all = names.size() == 1 && StringRef(names[0]).equals_insensitive("all");
  for (const std::string& name : wants_all ? Strings() : names) {
    if (rest.contains(name)) {
      take_input(name);
      continue;
    }
    auto choices = llvm::to_vector_of<StringRef>(llvm::make_first_range(rest));
    if (choices.size() > kMaxNamedVariables) {
      choices.resize(kMaxNamedVariables);
      choices.push_back("...");
    }
    return createStringError("--variables names '" + name +
                             "', but the variables to choose from are " +
                             (choices.empty() ? "none" : llvm::join(choices, ", ")));
  }
  for (Variable& variable : llvm::make_second_range(rest)) {
    if (wants_all) variable.fate = Fate::kInputIfUsed;
    variables.push_back(std::move(variable));
  }
  return variables;
}

Expected<Weights> FindWeights(const SavedGraph& saved, StringRef model_path, StringRef checkpoint) {
  checkpoint.consume_back(".index");
  Weights weights = {checkpoint.empty() ? DefaultCheckpoint(saved.container, model_path)
                                        : checkpoint.str()};
  if (weights.prefix.empty()) return weights;
  std::string restore_node = saved.restore_node;
  for (const Node& node : saved.program.main.nodes) {
    if (restore_node.empty() && node.name == kUsualRestoreNode) restore_node = node.name;
    if (node.IsVariable()) weights.keys[node.name] = {node.name};
  }
  if (restore_node.empty()) return weights;
  if (llvm::Error error = FindCheckpointKeys(saved.program, restore_node).moveInto(weights.keys)) {
    return error;
  }
  return weights;
}

llvm::Error SettleVariables(llvm::MutableArrayRef<Variable> variables,
                            llvm::ArrayRef<Access> accesses, const Weights& weights,
                            mlir::MLIRContext& context) {
  std::optional<Checkpoint> checkpoint;
  for (auto [variable, access] : llvm::zip_equal(variables, accesses)) {
    variable.is_used = access != Access::kNone;
    if (variable.fate != Fate::kEmpty) {
      if (llvm::Error error = SettleInput(variable, access)) return error;
      continue;
    }
    const auto key = weights.keys.find(variable.tensor.node);
    const mlir::Type element = ElementTypeForCode(variable.type, context);
    if (!variable.is_used || key == weights.keys.end() || !element) continue;
    if (!checkpoint) {
      if (llvm::Error error = Checkpoint::Open(weights.prefix, context).moveInto(checkpoint)) {
        return error;
      }
    }
    if (llvm::Error error = checkpoint->Read(key->second).moveInto(variable.value)) return error;
    if (llvm::Error error = CheckValue(variable, element)) return error;
    variable.fate = access == Access::kWrite ? Fate::kState : Fate::kFrozen;
  }
  return llvm::Error::success();
}

}  // namespace graphcc::tf
