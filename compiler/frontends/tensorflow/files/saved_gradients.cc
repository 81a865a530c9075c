// The graph's library names the function of each tf.custom_gradient. Only the object graph says
// what that captures: a tensor of another function, a constant or a variable.

#include "compiler/frontends/tensorflow/files/saved_gradients.h"

#include <optional>

#include "compiler/frontends/tensorflow/files/saved_graph.h"
#include "llvm/ADT/StringMap.h"

namespace graphcc::tf {
namespace {

using Object = proto::ObjectGraph::Object;

class Objects {
 public:
  Objects(const proto::ObjectGraph& graph, const Function& main) : graph_(graph) {
    for (const auto& entry : graph.concrete_functions()) functions_[entry.key()] = &entry.value();
    for (const Object& object : graph.nodes()) ++variable_names_[object.variable().name()];
    for (const Node& node : main.nodes) {
      if (node.IsVariable()) variable_nodes_.insert(node.name);
      NoteBoundInputs(node);
    }
  }

  SavedGradient ReadGradient(const std::string& name) const {
    SavedGradient gradient = {.function = name};
    const proto::ObjectGraph::Function* function = functions_.lookup(name);
    if (function == nullptr) return gradient;
    for (const proto::Structure& result : function->output_signature().list_value().values()) {
      gradient.gives.push_back(!result.has_none_value());
    }
    for (const int id : function->bound_inputs()) {
      const std::optional<Capture> capture = Find(id);
      if (!capture) return {.defect = "it captures an object that matches no node of the graph"};
      gradient.captures.push_back(*capture);
    }
    return gradient;
  }

 private:
  // A call of a signature shows which nodes stand for its objects.
  void NoteBoundInputs(const Node& call) {
    const auto* name = call.Find<std::string>("f");
    const auto* function = name == nullptr ? nullptr : functions_.lookup(*name);
    if (function == nullptr) return;
    for (auto [id, input] :
         llvm::zip(llvm::reverse(function->bound_inputs()), llvm::reverse(call.inputs))) {
      tensors_[id] = input;
    }
  }

  std::optional<Capture> Find(int id) const {
    if (const auto found = tensors_.find(id); found != tensors_.end()) {
      return Capture{.tensor = found->second};
    }
    if (id < 0 || id >= graph_.nodes_size()) return std::nullopt;
    const Object& object = graph_.nodes(id);
    if (object.has_captured_tensor()) {
      return Capture{object.captured_tensor().concrete_function(),
                     ParseTensorName(object.captured_tensor().name())};
    }
    if (object.has_constant()) return Capture{.tensor = {object.constant().operation()}};
    if (!IsNodeName(object.variable().name())) return std::nullopt;
    return Capture{.tensor = {object.variable().name()}};
  }

  // The nodes of variables that share the name "v" are "v", "v_1" and so on, in no known order.
  bool IsNodeName(llvm::StringRef variable) const {
    return variable_nodes_.contains(variable) && variable_names_.lookup(variable) == 1 &&
           variable_names_.lookup(variable.rsplit('_').first) <= 1;
  }

  const proto::ObjectGraph& graph_;
  llvm::StringMap<const proto::ObjectGraph::Function*> functions_;
  llvm::StringMap<int> variable_names_;
  llvm::StringSet<> variable_nodes_;
  std::map<int, TensorName> tensors_;
};

}  // namespace

void ReadSavedGradients(const proto::MetaGraph& graph, Program& program) {
  const auto& gradients = graph.graph_def().library().registered_gradients();
  if (gradients.empty()) return;
  const Objects objects(graph.object_graph_def(), program.main);
  for (const proto::Graph::Gradient& gradient : gradients) {
    program.gradients[gradient.registered_op_type()] =
        objects.ReadGradient(gradient.gradient_func());
  }
}

}  // namespace graphcc::tf
