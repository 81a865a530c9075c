#include "compiler/custom_ops/op_reader.h"

#include <set>
#include <string>
#include <utility>

#include "compiler/custom_ops/field_syntax.h"
#include "compiler/dimension_expression.h"
#include "compiler/element_types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::custom_ops {
namespace {

using llvm::Error;
using llvm::StringRef;

constexpr char kDefaultOnnxDomain[] = "custom";

Error CheckName(StringRef name, const TextPosition& at) {
  if (IsName(name)) return Error::success();
  if (name.empty()) return at.Error("a name is missing here");
  return at.Error("the name '" + name + "' must be a letter, then letters, digits or underscores");
}

Error CheckElementType(StringRef type, const TextPosition& at) {
  if (FindExternalType(type) != nullptr) return Error::success();
  return at.Error("'" + type + "' is neither a type variable nor one of the element types " +
                  llvm::join(ExternalTypeNames(), ", "));
}

class OpReader {
 public:
  OpReader(const proto::Op& message, const TextPosition& at) : message_(message), at_(at) {}

  llvm::Expected<Definition> Read() && {
    op_ = {.name = message_.name(),
           .doc = message_.doc(),
           .origin = at_.ToString(),
           .side_effects = message_.side_effects(),
           .stateful = message_.stateful(),
           .gradient_op = message_.gradient().op(),
           .gradient_file = message_.gradient().file()};
    for (const auto step :
         {&OpReader::ReadNames, &OpReader::ReadBackends, &OpReader::ReadTypeVariables,
          &OpReader::ReadAttributes, &OpReader::ReadTensors, &OpReader::CheckTensors}) {
      if (Error error = (this->*step)()) return error;
    }
    if (op_.outputs.empty() && !op_.HasEffects()) {
      return at_.Error("op '" + op_.name + "' has no output, so it needs side_effects: true");
    }
    if (message_.has_gradient() && op_.gradient_op.empty() && op_.gradient_file.empty()) {
      return at_.Field("gradient").Error("a gradient needs an op or a file");
    }
    return std::move(op_);
  }

 private:
  Error ReadNames() {
    if (Error error = CheckName(op_.name, at_.Field("name"))) return error;
    const std::tuple<const char*, std::string, std::string, std::string*> names[] = {
        {"call_target", message_.call_target(), op_.name, &op_.call_target},
        {"tensorflow_op", message_.tensorflow_op(), op_.name, &op_.tensorflow_op},
        {"onnx_domain", message_.onnx_domain(), kDefaultOnnxDomain, &op_.onnx_domain},
        {"onnx_type", message_.onnx_type(), op_.name, &op_.onnx_type}};
    const auto is_plain = [](char c) {
      return llvm::isAlnum(c) || StringRef("_.-:$>").contains(c);
    };
    for (const auto& [field, given, fallback, name] : names) {
      *name = given.empty() ? fallback : given;
      if (llvm::all_of(*name, is_plain)) continue;
      return at_.Field(field).Error("'" + *name + "' may hold only letters, digits and _.-:$>");
    }
    return Error::success();
  }

  Error ReadBackends() {
    for (const std::string& backend : message_.backends()) {
      if (backend != "cpu" && backend != "cuda") {
        return at_.Field("backends", 0).Error("a backend is cpu or cuda, not '" + backend + "'");
      }
      if (!llvm::is_contained(op_.backends, backend)) op_.backends.push_back(backend);
    }
    if (op_.backends.empty()) op_.backends = {"cpu"};
    return Error::success();
  }

  // Everything that an op names shares one scope.
  Error Declare(const std::string& name, const TextPosition& at) {
    if (Error error = CheckName(name, at)) return error;
    if (declared_.insert(name).second) return Error::success();
    return at.Error("op '" + op_.name + "' gives the name '" + name + "' to two things");
  }

  Error ReadTypeVariables() {
    for (auto [i, variable] : llvm::enumerate(message_.type_variable())) {
      const TextPosition at = at_.Field("type_variable", i);
      if (Error error = Declare(variable.name(), at.Field("name"))) return error;
      if (FindExternalType(variable.name()) != nullptr) {
        return at.Field("name").Error("'" + variable.name() + "' is an element type already");
      }
      for (const std::string& type : variable.types()) {
        if (Error error = CheckElementType(type, at.Field("types", 0))) return error;
      }
      op_.type_variables.push_back(
          {variable.name(), {variable.types().begin(), variable.types().end()}});
    }
    return Error::success();
  }

  Error ReadAttributes() {
    for (auto [i, given] : llvm::enumerate(message_.attribute())) {
      const TextPosition at = at_.Field("attribute", i);
      Attribute& attribute = op_.attributes.emplace_back(given.name(), given.doc());
      if (Error error = Declare(given.name(), at.Field("name"))) return error;
      if (Error error = ParseAttributeType(given.type(), attribute)) {
        return at.Field("type").Locate(std::move(error));
      }
      if (given.has_default_()) {
        auto value = ParseDefault(given.default_(), attribute);
        if (!value) return at.Field("default").Locate(value.takeError());
        attribute.default_value = *value;
      }
      if (attribute.kind != Attribute::Kind::kInt) continue;
      (attribute.is_list ? known_rests_ : known_sizes_).insert(attribute.name);
    }
    return Error::success();
  }

  Error ReadTensors() {
    for (auto [i, input] : llvm::enumerate(message_.input())) {
      if (Error error = ReadTensor(input, at_.Field("input", i), op_.inputs)) return error;
    }
    for (auto [i, output] : llvm::enumerate(message_.output())) {
      if (Error error = ReadTensor(output, at_.Field("output", i), op_.outputs)) return error;
    }
    return Error::success();
  }

  Error ReadTensor(const proto::Tensor& given, const TextPosition& at, std::vector<Tensor>& side) {
    Tensor& tensor = side.emplace_back(given.name(), given.doc(), given.type());
    if (Error error = Declare(tensor.name, at.Field("name"))) return error;
    if (op_.FindTypeVariable(tensor.type) == nullptr) {
      if (Error error = CheckElementType(tensor.type, at.Field("type"))) return error;
    }
    if (!given.has_shape()) return Error::success();
    return at.Field("shape").Locate(ParseShape(given.shape()).moveInto(tensor.shape));
  }

  // All of a call's types must follow from its inputs and attributes.
  Error CheckTensors() {
    for (auto [i, input] : llvm::enumerate(op_.inputs)) {
      if (Error error = DeclareDimensions(input, at_.Field("input", i).Field("shape")))
        return error;
    }
    for (auto [i, input] : llvm::enumerate(op_.inputs)) {
      if (Error error = CheckKnown(input, at_.Field("input", i).Field("shape"))) return error;
    }
    for (auto [i, output] : llvm::enumerate(op_.outputs)) {
      const TextPosition at = at_.Field("output", i);
      if (!output.shape) return at.Error("output '" + output.name + "' needs a shape");
      if (Error error = CheckKnown(output, at.Field("shape"))) return error;
    }
    for (auto [i, variable] : llvm::enumerate(op_.type_variables)) {
      if (llvm::any_of(op_.inputs, [&](const Tensor& x) { return x.type == variable.name; })) {
        continue;
      }
      return at_.Field("type_variable", i).Error("no input has the type '" + variable.name + "'");
    }
    return Error::success();
  }

  Error DeclareDimensions(const Tensor& input, const TextPosition& at) {
    if (!input.shape) return Error::success();
    if (llvm::count_if(*input.shape, [](const Dimension& item) { return item.is_rest; }) > 1) {
      return at.Error("an input's shape may have '...' only once");
    }
    for (const Dimension& item : *input.shape) {
      if (!item.is_rest && !item.IsName()) continue;
      const bool is_new = (item.is_rest ? known_rests_ : known_sizes_).insert(item.text).second;
      if (!is_new || item.text.empty()) continue;
      if (Error error = Declare(item.text, at)) return error;
    }
    return Error::success();
  }

  Error CheckKnown(const Tensor& tensor, const TextPosition& at) const {
    if (!tensor.shape) return Error::success();
    for (const Dimension& item : *tensor.shape) {
      if (item.is_rest && !known_rests_.contains(item.text)) {
        return at.Error("'" + item.text +
                        "...' is in no input's shape, and no list(int) attribute");
      }
      for (const StringRef name : VariablesIn(item.is_rest ? StringRef() : item.text)) {
        if (known_sizes_.contains(name.str())) continue;
        return at.Error("'" + name + "' is no dimension of an input, and no int attribute");
      }
    }
    return Error::success();
  }

  const proto::Op& message_;
  const TextPosition& at_;
  Definition op_;
  std::set<std::string> declared_;
  std::set<std::string> known_sizes_;
  std::set<std::string> known_rests_;
};

}  // namespace

llvm::Expected<Definition> ReadOp(const proto::Op& message, const TextPosition& position) {
  return OpReader(message, position).Read();
}

}  // namespace graphcc::custom_ops
