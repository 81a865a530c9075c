#include "compiler/frontends/onnx/node.h"

#include "hlo/ir/types.h"

namespace graphcc::onnx {
namespace {

using llvm::Error;
using proto::AttributeProto;

proto::TypeProto TypeProtoOf(mlir::Value value) {
  proto::TypeProto type;
  if (!value) return type;
  if (mlir::isa<mlir::TupleType>(value.getType())) {
    type.mutable_sequence_type();
  } else if (mlir::isa<hlo::TokenType>(value.getType())) {
    type.mutable_optional_type();
  } else {
    type.mutable_tensor_type()->set_elem_type(CodeForElementType(hlo::ElementTypeOf(value)));
    proto::TensorShapeProto* shape = type.mutable_tensor_type()->mutable_shape();
    for (const int64_t size : hlo::ShapeOf(value)) shape->add_dim()->set_dim_value(size);
  }
  return type;
}

Error CheckAgainstSchema(const Node& node, const Schema& schema) {
  if (Error error = schema.CheckInputs(node.InputTypes())) return error;
  if (Error error = schema.CheckOutputs(node.source.output_size())) return error;
  for (const auto& [name, attribute] : node.attributes) {
    if (Error error = schema.CheckAttribute(name, *attribute.value)) return error;
  }
  for (const llvm::StringRef name : schema.RequiredAttributes()) {
    if (node.attributes.contains(name)) continue;
    return llvm::createStringError("needs the attribute '" + name + "'");
  }
  return Error::success();
}

Error CheckAgainstFunction(const Node& node, const proto::FunctionProto& function) {
  if (node.source.input_size() <= function.input_size() &&
      node.source.output_size() <= function.output_size()) {
    return Error::success();
  }
  return llvm::createStringError("has %d inputs and %d outputs, but its function has %d and %d",
                                 node.source.input_size(), node.source.output_size(),
                                 function.input_size(), function.output_size());
}

}  // namespace

std::optional<mlir::Value> Scope::Lookup(llvm::StringRef name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->values.find(name); found != scope->values.end()) {
      return found->second;
    }
  }
  return std::nullopt;
}

Error Node::Bind(const Scope& scope) {
  for (const std::string& name : source.input()) {
    inputs.push_back(name.empty() ? nullptr : scope.Lookup(name).value_or(nullptr));
  }
  for (const AttributeProto& attribute : source.attribute()) {
    if (attribute.ref_attr_name().empty()) {
      attributes[attribute.name()] = {&attribute, &scope};
    } else if (scope.caller == nullptr) {
      return llvm::createStringError("refers to the attribute '" + attribute.ref_attr_name() +
                                     "', but is not in a function");
    } else if (scope.caller->attributes.contains(attribute.ref_attr_name())) {
      attributes[attribute.name()] = scope.caller->attributes.at(attribute.ref_attr_name());
    }
  }
  if (!definition.custom_op.empty()) return Error::success();
  const auto add_default = [&](const AttributeProto& value) {
    attributes.try_emplace(value.name(), BoundAttribute{&value, nullptr});
  };
  if (definition.function != nullptr) {
    llvm::for_each(definition.function->attribute_proto(), add_default);
    return CheckAgainstFunction(*this, *definition.function);
  }
  if (Error error = CheckAgainstSchema(*this, *definition.schema)) return error;
  for (const AttributeProto* value : definition.schema->DefaultAttributes()) add_default(*value);
  return Error::success();
}

proto::NodeProto Node::Resolved() const {
  proto::NodeProto resolved = source;
  for (auto [name, value] : llvm::zip_equal(*resolved.mutable_input(), inputs)) {
    if (!value) name.clear();
  }
  resolved.clear_attribute();
  for (const auto& [name, attribute] : attributes) {
    if (attribute.scope == nullptr) continue;
    AttributeProto& copy = *resolved.add_attribute() = *attribute.value;
    copy.set_name(name.str());
  }
  return resolved;
}

std::vector<proto::TypeProto> Node::InputTypes() const {
  std::vector<proto::TypeProto> types;
  llvm::transform(inputs, std::back_inserter(types), TypeProtoOf);
  return types;
}

llvm::Expected<Attribute> ReadAttribute(const AttributeProto& value, TensorReader& tensors) {
  switch (value.type()) {
    case AttributeProto::INT:
      return value.i();
    case AttributeProto::FLOAT:
      return double{value.f()};
    case AttributeProto::STRING:
      return value.s();
    case AttributeProto::INTS:
      return hlo::Dims(value.ints().begin(), value.ints().end());
    case AttributeProto::FLOATS:
      return Floats(value.floats().begin(), value.floats().end());
    case AttributeProto::STRINGS:
      return Strings(value.strings().begin(), value.strings().end());
    case AttributeProto::TENSOR:
      return tensors.Read(value.t());
    case AttributeProto::SPARSE_TENSOR:
      return tensors.Read(value.sparse_tensor());
    default:
      return Attribute();
  }
}

}  // namespace graphcc::onnx
