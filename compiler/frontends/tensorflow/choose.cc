#include "compiler/frontends/tensorflow/choose.h"

#include <utility>

#include "compiler/frontends/tensorflow/outputs.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;

constexpr char kDefaultSignature[] = "serving_default";

// Freezing a loop leaves placeholders of this name behind, which nothing reads.
constexpr char kLeftover[] = "unused_control_flow_input";

bool IsPlaceholder(const Node& node) {
  return node.op == "Placeholder" || node.op == "PlaceholderV2";
}

void Complete(Endpoint& endpoint, const Node& node) {
  if (endpoint.type == 0) endpoint.type = OutputType(node, endpoint.tensor.index);
  const bool declares_shape = node.op.starts_with("Placeholder") || node.IsVariable();
  const hlo::Dims* shape = node.Find<hlo::Dims>(declares_shape ? "shape" : "value.shape");
  if (!endpoint.shape && shape != nullptr) endpoint.shape = *shape;
}

Expected<Endpoints> ChooseSignature(const SavedGraph& saved, const Options& options) {
  const auto& signatures = saved.signatures;
  if (options.signature.empty()) {
    if (signatures.size() == 1) return signatures.begin()->second;
    const bool can_do_without = !options.fetches.empty() ||
                                (signatures.empty() && saved.container != Container::kSavedModel);
    if (can_do_without && !signatures.contains(kDefaultSignature)) return Endpoints();
  }
  const std::string key = options.signature.empty() ? kDefaultSignature : options.signature;
  if (const auto found = signatures.find(key); found != signatures.end()) return found->second;
  const std::string missing = "the model has no signature '" + key + "'";
  if (signatures.empty()) {
    return createStringError(missing + ", nor any other: save it with one, or use --fetch");
  }
  return createStringError(missing + "; the choices for --signature are " +
                           llvm::join(llvm::make_first_range(signatures), ", "));
}

// Each name is a key among `declared`, or else a tensor.
std::vector<Endpoint> Select(const Strings& names, llvm::ArrayRef<Endpoint> declared) {
  std::vector<Endpoint> selected;
  for (const std::string& name : names) {
    const auto* found = llvm::find_if(declared, [&](const Endpoint& e) { return e.name == name; });
    selected.push_back(found == declared.end() ? Endpoint{ParseTensorName(name)} : *found);
  }
  return selected;
}

Expected<Choice> ChooseWithoutConfig(const SavedGraph& saved, const Options& options) {
  Choice choice;
  if (llvm::Error error = ChooseSignature(saved, options).moveInto<Endpoints>(choice)) return error;
  if (choice.feeds.empty() && choice.fetches.empty()) {
    for (const Node& node : saved.program.main.nodes) {
      if (IsPlaceholder(node) && !node.name.starts_with(kLeftover))
        choice.feeds.push_back({{node.name}});
    }
    for (TensorName& end : FindLooseEnds(saved.program.main)) {
      choice.fetches.push_back({std::move(end)});
    }
  }
  choice.drops_unused_feeds = options.feeds.empty() && !options.fetches.empty();
  if (!options.feeds.empty()) choice.feeds = Select(options.feeds, choice.feeds);
  if (!options.fetches.empty()) choice.fetches = Select(options.fetches, choice.fetches);
  if (!choice.fetches.empty()) return choice;
  return createStringError("the graph has no evident output: name one with --fetch");
}

class Resolver {
 public:
  explicit Resolver(const Function& graph) {
    for (const Node& node : graph.nodes) {
      nodes_[node.name] = &node;
      const std::string* shared_name = node.Find<std::string>("shared_name");
      if (node.IsVariable() && shared_name != nullptr) shared_.try_emplace(*shared_name, &node);
    }
  }

  llvm::Error Resolve(Choice& choice) {
    for (Endpoint& feed : choice.feeds) {
      if (llvm::Error error = Resolve(feed, "input")) return error;
      if (llvm::Error error = Claim(feed)) return error;
    }
    for (Endpoint& fetch : choice.fetches) {
      if (llvm::Error error = Resolve(fetch, "output")) return error;
    }
    for (Endpoint& variable : choice.variables) {
      if (llvm::Error error = ResolveVariable(variable)) return error;
      if (llvm::Error error = Claim(variable)) return error;
    }
    return llvm::Error::success();
  }

 private:
  llvm::Error Resolve(Endpoint& endpoint, StringRef role) const {
    const TensorName& tensor = endpoint.tensor;
    if (tensor.node.empty()) {
      return createStringError("the " + role + " '" + endpoint.name +
                               "' names no node; sparse and ragged tensors are not supported");
    }
    const Node* node = nodes_.lookup(tensor.node);
    if (node == nullptr) {
      return createStringError("the graph has no node '" + tensor.node + "' for an " + role);
    }
    if (!tensor.port.empty() || tensor.index < 0 || (tensor.index > 0 && IsPlaceholder(*node))) {
      return createStringError(node->Describe() + " has no output " +
                               (tensor.port.empty() ? llvm::itostr(tensor.index) : tensor.port));
    }
    Complete(endpoint, *node);
    return llvm::Error::success();
  }

  // tfcompile goes by a variable's shared name, which is usually that of its node.
  llvm::Error ResolveVariable(Endpoint& variable) const {
    const Node* node = nodes_.lookup(variable.tensor.node);
    if (node == nullptr || !node->IsVariable()) node = shared_.lookup(variable.tensor.node);
    if (node == nullptr) {
      return createStringError("the graph has no variable '" + variable.tensor.node + "'");
    }
    if (node->name != variable.tensor.node) variable.name = variable.Label();
    variable.tensor.node = node->name;
    Complete(variable, *node);
    return llvm::Error::success();
  }

  llvm::Error Claim(const Endpoint& input) {
    if (fed_.insert(input.tensor.ToString()).second) return llvm::Error::success();
    return createStringError("the tensor '" + input.tensor.ToString() + "' is fed twice");
  }

  llvm::StringMap<const Node*> nodes_;
  llvm::StringMap<const Node*> shared_;
  llvm::StringSet<> fed_;
};

}  // namespace

Expected<Choice> ChooseEndpoints(const SavedGraph& saved, const Options& options) {
  Choice choice;
  if (llvm::Error error = options.config.empty()
                              ? ChooseWithoutConfig(saved, options).moveInto(choice)
                              : ReadConfig(options.config).moveInto<Endpoints>(choice)) {
    return error;
  }
  if (llvm::Error error = Resolver(saved.program.main).Resolve(choice)) return error;
  if (options.config.empty()) return choice;
  // To tfcompile, a shape that is left out is a scalar's.
  for (Endpoint& input : llvm::concat<Endpoint>(choice.feeds, choice.variables)) {
    if (!input.shape) input.shape.emplace();
  }
  return choice;
}

Endpoint DescribeVariable(const Node& node) {
  Endpoint variable = {{node.name}};
  Complete(variable, node);
  return variable;
}

}  // namespace graphcc::tf
