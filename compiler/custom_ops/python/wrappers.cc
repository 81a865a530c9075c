// The module is runtime.py, and then for each op its definition as data and a typed function.

#include "compiler/custom_ops/python/wrappers.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <vector>

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::custom_ops {
namespace {

using llvm::StringRef;
using Strings = std::vector<std::string>;

constexpr uint8_t kRuntime[] = {
#include "compiler/custom_ops/python/runtime.inc"
};

constexpr char kOp[] = R"(

_OPS[{0}] = _Op(
    name={0},
    call_target={1},
    tensorflow_op={2},
    inputs={3},
    outputs={4},
    attributes={{{5}},
    defaults={{{6}},
    has_effects={7},
    gradient={8},
)
)";

constexpr char kFunction[] = R"(

def {0}({1}) -> {2}:
    """{3}"""
    {4}_call({5}, [{6}], [{7}]){8}
)";

constexpr llvm::StringLiteral kKeywords =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield";

// Those that the module uses, which no function may hide.
constexpr llvm::StringLiteral kBuiltins =
    "RuntimeError TypeError ValueError any bool bytes dict enumerate float getattr hasattr int "
    "isinstance iter len list next sorted str tuple type zip";

// A name that Python has taken gets underscores, until it differs from all others.
Strings Identifiers(Strings names, llvm::ArrayRef<StringRef> taken) {
  for (std::string& name : names) {
    const auto has_name = [&](StringRef words) {
      return llvm::is_contained(llvm::split(words, ' '), name);
    };
    if (llvm::none_of(taken, has_name)) continue;
    std::string free = name + "_";
    while (llvm::is_contained(names, free)) free += "_";
    name = free;
  }
  return names;
}

// What goes between quotes. It is ASCII, so no text can end the string or choose an encoding.
std::string Escaped(StringRef text) {
  std::string escaped;
  for (const llvm::UTF8* next = text.bytes_begin(); next != text.bytes_end();) {
    llvm::UTF32 code = 0;
    if (const llvm::UTF8* start = next;
        convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      code = '?';
      next = start + 1;
    }
    if (code == '"' || code == '\\') escaped += '\\';
    escaped += code >= ' ' && code <= '~' ? std::string(1, static_cast<char>(code))
                                          : llvm::formatv("\\U{0:x-8}", code).str();
  }
  return escaped;
}

std::string Quoted(StringRef text) { return '"' + Escaped(text) + '"'; }

template <typename Range, typename Format>
std::string Listed(const Range& items, Format format) {
  return llvm::join(llvm::map_to_vector(items, format), ", ");
}

template <typename Range, typename Format>
std::string Tuple(const Range& items, Format format) {
  return "(" + Listed(items, format) + (items.size() == 1 ? ",)" : ")");
}

std::string FloatLiteral(double value) {
  if (std::isnan(value)) return R"(float("nan"))";
  if (std::isinf(value)) return value > 0 ? R"(float("inf"))" : R"(float("-inf"))";
  std::array<char, 32> buffer{};
  const std::string digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string Literal(const Attribute::Scalar& scalar) {
  if (const auto* value = std::get_if<int64_t>(&scalar)) return std::to_string(*value);
  if (const auto* value = std::get_if<double>(&scalar)) return FloatLiteral(*value);
  if (const auto* value = std::get_if<bool>(&scalar)) return *value ? "True" : "False";
  return Quoted(std::get<std::string>(scalar));
}

// Empty if it has none.
std::string Default(const Attribute& attribute) {
  if (!attribute.default_value) return "";
  return attribute.is_list ? Tuple(*attribute.default_value, Literal)
                           : Literal(attribute.default_value->front());
}

// "ui8" is "uint8", and "f8E4M3FN" is "float8_e4m3fn".
std::string NumPyName(StringRef type) {
  if (type == "i1") return "bool";
  if (type == "bf16") return "bfloat16";
  if (type.starts_with("complex")) return type == "complex<f32>" ? "complex64" : "complex128";
  if (type.consume_front("f8")) return "float8_" + type.lower();
  if (type.consume_front("ui")) return "uint" + type.str();
  return (type.starts_with("i") ? "int" : "float") + type.drop_front().str();
}

std::string Ports(const Definition& op, const std::vector<Tensor>& tensors) {
  const auto item = [](const Dimension& x) { return Quoted(x.text + (x.is_rest ? "..." : "")); };
  std::string text;
  for (const Tensor& tensor : tensors) {
    const bool is_variable = op.FindTypeVariable(tensor.type) != nullptr;
    text += llvm::formatv("        _Port({0}, {1}, {2}, {3}),\n", Quoted(tensor.name),
                          Quoted(is_variable ? "" : NumPyName(tensor.type)),
                          Quoted(is_variable ? tensor.type : ""),
                          tensor.shape ? Tuple(*tensor.shape, item) : "None");
  }
  return text.empty() ? "()" : "(\n" + text + "    )";
}

std::string Data(const Definition& op) {
  Strings kinds;
  Strings defaults;
  for (const Attribute& attribute : op.attributes) {
    const std::string key = Quoted(attribute.name) + ": ";
    kinds.push_back(key + Quoted(attribute.TypeName()));
    if (attribute.default_value) defaults.push_back(key + Default(attribute));
  }
  return llvm::formatv(kOp, Quoted(op.name), Quoted(op.call_target),
                       Quoted(kWrappedOpPrefix.str() + op.tensorflow_op), Ports(op, op.inputs),
                       Ports(op, op.outputs), llvm::join(kinds, ", "), llvm::join(defaults, ", "),
                       op.HasEffects() ? "True" : "False", Quoted(op.gradient_op));
}

std::string Docstring(const Definition& op) {
  std::string text = (op.doc.empty() ? op.name : op.doc) + "\n";
  const auto describe = [](const Tensor& tensor) {
    return tensor.name + ": " + tensor.type + (tensor.shape ? FormatShape(*tensor.shape) : "") +
           ". " + tensor.doc;
  };
  for (const Tensor& input : op.inputs) text += "\nTakes " + describe(input);
  for (const Attribute& x : op.attributes)
    text += "\nTakes " + x.name + ": " + x.TypeName() + ". " + x.doc;
  for (const Tensor& output : op.outputs) text += "\nGives " + describe(output);
  std::string lines;
  for (const StringRef line : llvm::split(text, '\n')) {
    lines += StringRef("    " + Escaped(Printable(line, line.size()))).rtrim().str() + "\n";
  }
  return StringRef(lines).ltrim().str() + "    ";
}

std::string Parameter(StringRef name, const Attribute& attribute) {
  constexpr const char* kTypes[] = {"int", "float", "bool", "str"};
  std::string type = kTypes[static_cast<size_t>(attribute.kind)];
  if (attribute.is_list) type = "_abc.Sequence[" + type + "]";
  return name.str() + ": " + type + (attribute.default_value ? " = " + Default(attribute) : "");
}

std::string ResultType(const Definition& op) {
  if (op.outputs.size() < 2) return op.outputs.empty() ? "None" : "_Tensor";
  return "tuple[" + llvm::join(Strings(op.outputs.size(), "_Tensor"), ", ") + "]";
}

std::string Function(const Definition& op, StringRef function) {
  Strings names;
  for (const Tensor& input : op.inputs) names.push_back(input.name);
  for (const Attribute& attribute : op.attributes) names.push_back(attribute.name);
  names = Identifiers(names, {kKeywords});
  const auto inputs = llvm::ArrayRef(names).take_front(op.inputs.size());
  const auto attributes = llvm::ArrayRef(names).drop_front(op.inputs.size());

  Strings parameters;
  for (const std::string& input : inputs) parameters.push_back(input + ": _Tensor");
  if (!attributes.empty()) parameters.emplace_back("*");
  for (auto [name, attribute] : llvm::zip_equal(attributes, op.attributes)) {
    parameters.push_back(Parameter(name, attribute));
  }
  std::string lines;
  for (const std::string& parameter : parameters) lines += "\n    " + parameter + ",";
  const bool is_tuple = op.outputs.size() > 1;
  const std::string give = op.outputs.empty() ? "" : "return ";
  return llvm::formatv(kFunction, function, lines.empty() ? "" : lines + "\n", ResultType(op),
                       Docstring(op), give + (is_tuple ? "(*" : ""), Quoted(op.name),
                       llvm::join(inputs, ", "), llvm::join(attributes, ", "),
                       is_tuple ? ",)" : "");
}

}  // namespace

std::string GeneratePythonWrappers(llvm::ArrayRef<Definition> ops) {
  std::string text =
      "# Generated by graphcc. Do not edit.\n" + llvm::toStringRef(llvm::ArrayRef(kRuntime)).str();
  Strings names;
  for (const Definition& op : ops) names.push_back(op.name);
  names = Identifiers(names, {kKeywords, kBuiltins});
  for (auto [op, name] : llvm::zip_equal(ops, names)) text += Data(op) + Function(op, name);
  return text;
}

}  // namespace graphcc::custom_ops
