#include "compiler/frontends/tensorflow/files/graph.h"

#include <utility>

#include "compiler/frontends/tensorflow/files/saved_graph.h"
#include "compiler/frontends/tensorflow/files/tensors.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::tf {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<proto::Node>;

// Up to this version, a placeholder of unknown rank was written as a scalar.
constexpr int kLastVersionWithoutUnknownRank = 21;

void ReadList(const std::string& key, const proto::Attribute::List& list, Node& node) {
  const hlo::Dims ints = hlo::Join(list.i(), list.b(), list.type());
  Strings strings(list.s().begin(), list.s().end());
  for (const proto::Named& function : list.func()) {
    strings.push_back(function.name());
    node.functions.push_back(function.name());
  }
  if (!list.type().empty()) node.type_attributes.push_back(key);
  if (!ints.empty()) {
    node.attributes[key] = ints;
  } else if (!strings.empty()) {
    node.attributes[key] = std::move(strings);
  } else if (!list.f().empty()) {
    node.attributes[key] = lowering::Floats(list.f().begin(), list.f().end());
  } else {
    node.empty_lists.push_back(key);
  }
}

void TakeTensorAttribute(const std::string& key, proto::Tensor& tensor, Node& node,
                         TensorReader& tensors) {
  if (tensor.dtype() == proto::DT_STRING) {
    node.attributes[key + ".strings"] =
        Strings(tensor.string_val().begin(), tensor.string_val().end());
  } else if (llvm::Expected<hlo::Literal> literal = tensors.Take(tensor)) {
    node.attributes[key] = std::move(*literal);
  } else {
    node.defect = "has a " + key + " that " + toString(literal.takeError());
  }
  node.attributes[key + ".shape"] = ReadShape(tensor.tensor_shape()).value_or(hlo::Dims());
}

void TakeAttribute(const std::string& key, proto::Attribute& value, Node& node,
                   TensorReader& tensors) {
  const auto set = [&](lowering::Attribute attribute) {
    node.attributes[key] = std::move(attribute);
  };
  switch (value.value_case()) {
    case proto::Attribute::kList:
      return ReadList(key, value.list(), node);
    case proto::Attribute::kS:
      return set(std::move(*value.mutable_s()));
    case proto::Attribute::kI:
      return set(value.i());
    case proto::Attribute::kF:
      return set(double{value.f()});
    case proto::Attribute::kB:
      return set(int64_t{value.b()});
    case proto::Attribute::kType:
      node.type_attributes.push_back(key);
      return set(int64_t{value.type()});
    case proto::Attribute::kShape:
      if (std::optional<hlo::Dims> shape = ReadShape(value.shape())) set(std::move(*shape));
      return;
    case proto::Attribute::kTensor:
      return TakeTensorAttribute(key, *value.mutable_tensor(), node, tensors);
    case proto::Attribute::kFunc:
      node.functions.push_back(value.func().name());
      return set(value.func().name());
    case proto::Attribute::kPlaceholder:
      node.defect = "leaves " + key + " to the caller of its function, which is not supported";
      return;
    case proto::Attribute::VALUE_NOT_SET:
      return;
  }
}

std::vector<Node> TakeNodes(Nodes& sources, TensorReader& tensors) {
  std::vector<Node> nodes;
  nodes.reserve(sources.size());
  for (proto::Node& source : sources) {
    Node& node = nodes.emplace_back(source.name(), source.op());
    for (llvm::StringRef input : source.input()) {
      if (input.consume_front("^")) {
        node.control_inputs.push_back(input.str());
      } else {
        node.inputs.push_back(ParseTensorName(input));
      }
    }
    for (proto::Node::Entry& entry : *source.mutable_attr()) {
      // A call names a gradient too, which is only the chain rule.
      if (entry.key() == "_gradient_op_type" && !entry.value().s().starts_with("PartitionedCall")) {
        node.gradient = entry.value().s();
      }
      if (entry.key().starts_with('_')) continue;
      TakeAttribute(entry.key(), *entry.mutable_value(), node, tensors);
    }
  }
  return nodes;
}

Function TakeFunction(proto::Function& source, TensorReader& tensors) {
  Function function = {.nodes = TakeNodes(*source.mutable_node_def(), tensors)};
  for (const proto::Named& argument : source.signature().input_arg()) {
    function.arguments.push_back({argument.name()});
  }
  llvm::StringMap<llvm::StringRef> returned;
  for (const proto::Function::Entry& entry : source.ret()) returned[entry.key()] = entry.value();
  for (const proto::Named& result : source.signature().output_arg()) {
    function.result_names.push_back(result.name());
    function.results.push_back(ParseTensorName(returned.lookup(result.name())));
  }
  for (const proto::Function::Entry& entry : source.control_ret()) {
    function.targets.push_back(entry.value());
  }
  return function;
}

void ForgetScalarShapes(std::vector<Node>& nodes) {
  for (Node& node : nodes) {
    const hlo::Dims* shape = node.Find<hlo::Dims>("shape");
    if (node.op == "Placeholder" && shape != nullptr && shape->empty()) {
      node.attributes.erase("shape");
    }
  }
}

}  // namespace

TensorName ParseTensorName(llvm::StringRef text) {
  TensorName name;
  if (const auto [front, last] = text.rsplit(':'); llvm::to_integer(last, name.index, 10)) {
    text = front;
  }
  const auto [node, port] = text.split(':');
  name.node = node;
  name.port = port;
  return name;
}

Program TakeProgram(proto::Graph& graph, mlir::MLIRContext& context) {
  TensorReader tensors(context);
  Program program = {.main = {.nodes = TakeNodes(*graph.mutable_node(), tensors)}};
  for (proto::Function& function : *graph.mutable_library()->mutable_function()) {
    program.functions[function.signature().name()] = TakeFunction(function, tensors);
  }
  if (graph.has_versions() && graph.versions().producer() <= kLastVersionWithoutUnknownRank) {
    ForgetScalarShapes(program.main.nodes);
  }
  return program;
}

}  // namespace graphcc::tf
