#include "compiler/frontends/onnx/schema.h"

#include <algorithm>
#include <exception>
#include <map>

#include "compiler/frontends/onnx/recent_opsets.h"
#include "llvm/ADT/STLExtras.h"
#include "onnx/defs/schema.h"

namespace graphcc::onnx {
namespace {

using llvm::createStringError;
using llvm::Error;
using llvm::Twine;
using proto::AttributeProto;
using proto::OpSchema;
using proto::TypeProto;

Error CheckCount(const char* what, int64_t count, int min, int max) {
  if (count >= min && count <= max) return Error::success();
  const char* bound = count < min ? "at least " : "at most ";
  return createStringError("has " + Twine(count) + " " + what + ", but must have " +
                           (min == max ? "" : bound) + Twine(count < min ? min : max));
}

// As a schema spells it, or the beginning of that.
std::string Spell(const TypeProto& type) {
  if (type.has_sequence_type()) return "seq(";
  if (type.has_optional_type()) return "optional(";
  const std::string& element = proto::TensorProto::DataType_Name(type.tensor_type().elem_type());
  return "tensor(" + llvm::StringRef(element).lower() + ")";
}

std::string Describe(const TypeProto& type) {
  if (type.has_sequence_type()) return "a sequence";
  return type.has_optional_type() ? "an empty optional" : Spell(type);
}

// An optional that has a value is passed as that value.
bool Allows(const OpSchema::FormalParameter& parameter, const std::string& type) {
  return llvm::any_of(parameter.GetTypes(), [&](proto::DataType allowed) {
    return allowed->starts_with(type) || allowed->starts_with("optional(" + type);
  });
}

// The last of `versions` that `opset` has reached. Some bodies only exist in later opsets' ops.
int BodyVersion(const std::vector<int>& versions, int64_t opset) {
  const auto later = llvm::upper_bound(versions, opset);
  return later == versions.begin() ? *later : later[-1];
}

bool HasBody(const OpSchema& schema) {
  return schema.HasFunction() || schema.HasContextDependentFunction();
}

}  // namespace

std::optional<Schema> Schema::Find(const std::string& domain, const std::string& op,
                                   int64_t opset) {
  const auto version = static_cast<int>(std::clamp<int64_t>(opset, 0, kNewestOpset));
  const OpSchema* in_library = proto::OpSchemaRegistry::Schema(op, version, domain);
  if (auto recent = domain.empty() ? RecentSchema(op, version, in_library) : nullptr) {
    return Schema(std::move(recent), in_library, version);
  }
  if (in_library == nullptr) return std::nullopt;
  return Schema({std::shared_ptr<void>(), in_library}, in_library, version);
}

std::vector<std::string> Schema::FunctionOps() {
  std::vector<std::string> ops;
  for (const OpSchema& schema : proto::OpSchemaRegistry::get_all_schemas()) {
    if (schema.domain().empty() && HasBody(schema)) ops.push_back(schema.Name());
  }
  return ops;
}

Error Schema::CheckInputs(llvm::ArrayRef<TypeProto> types) const {
  if (Error error =
          CheckCount("inputs", std::ssize(types), current_->min_input(), current_->max_input())) {
    return error;
  }
  std::map<std::string, std::string> variables;
  for (auto [i, type] : llvm::enumerate(types)) {
    const auto& parameter = current_->inputs()[std::min(i, current_->inputs().size() - 1)];
    const std::string input = "input '" + parameter.GetName() + "'";
    if (type.value_case() == TypeProto::VALUE_NOT_SET) {
      if (parameter.GetOption() == OpSchema::Optional) continue;
      return createStringError("leaves out " + input + ", which it needs");
    }
    const std::string spelling = Spell(type);
    if (!Allows(parameter, spelling) &&
        !HasGainedType(current_->Name(), opset_, parameter.GetTypeStr(), spelling)) {
      return createStringError("cannot take " + Describe(type) + " for " + input + " in opset " +
                               Twine(opset_));
    }
    if (!parameter.GetIsHomogeneous()) continue;
    const std::string& first = variables.emplace(parameter.GetTypeStr(), spelling).first->second;
    if (first != spelling) {
      return createStringError(Twine("has ") + Describe(type) + " for " + input +
                               ", which must agree with the " + first + " before it");
    }
  }
  return Error::success();
}

Error Schema::CheckOutputs(int count) const {
  return CheckCount("outputs", count, current_->min_output(), current_->max_output());
}

Error Schema::CheckAttribute(llvm::StringRef name, const AttributeProto& value) const {
  const auto known = current_->attributes().find(name.str());
  if (known == current_->attributes().end()) {
    return createStringError("has the attribute '" + name + "', which is not known in opset " +
                             Twine(opset_));
  }
  if (known->second.type == value.type()) return Error::success();
  return createStringError("has " + AttributeProto::AttributeType_Name(value.type()) +
                           " for the attribute '" + name + "', which must be " +
                           AttributeProto::AttributeType_Name(known->second.type));
}

std::vector<llvm::StringRef> Schema::InputNames() const {
  std::vector<llvm::StringRef> names;
  for (const OpSchema::FormalParameter& input : current_->inputs()) {
    if (input.GetOption() != OpSchema::Variadic) names.emplace_back(input.GetName());
  }
  return names;
}

std::vector<llvm::StringRef> Schema::RequiredAttributes() const {
  std::vector<llvm::StringRef> names;
  for (const auto& [name, attribute] : current_->attributes()) {
    if (attribute.required) names.emplace_back(name);
  }
  return names;
}

std::vector<const AttributeProto*> Schema::DefaultAttributes() const {
  std::vector<const AttributeProto*> defaults;
  for (const auto& [name, attribute] : current_->attributes()) {
    if (attribute.default_value.has_type()) defaults.push_back(&attribute.default_value);
  }
  return defaults;
}

bool Schema::HasFunction() const { return in_library_ != nullptr && HasBody(*in_library_); }

llvm::Expected<proto::FunctionProto> Schema::Function(const proto::NodeProto& node,
                                                      const std::vector<TypeProto>& types) const {
  if (!HasFunction()) return createStringError("is not supported in this form");
  try {
    // An older body would ignore whatever the op has gained since.
    if (in_library_ != current_.get()) in_library_->Verify(node);
    if (!in_library_->HasContextDependentFunction()) {
      return *in_library_->GetFunction(BodyVersion(in_library_->function_opset_versions(), opset_));
    }
    proto::FunctionProto function;
    const int version =
        BodyVersion(in_library_->context_dependent_function_opset_versions(), opset_);
    if (in_library_->BuildContextDependentFunction(proto::FunctionBodyBuildContextImpl(node, types),
                                                   function, version)) {
      return function;
    }
    return createStringError("has attributes or inputs for which ONNX does not define it");
  } catch (const std::exception& error) {
    return createStringError(Twine("is not supported in this form: ") + error.what());
  }
}

}  // namespace graphcc::onnx
