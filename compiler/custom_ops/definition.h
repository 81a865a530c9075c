// A custom op as its user defined it, checked and with every default filled in.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace graphcc::custom_ops {

// One item of a shape such as "[batch..., 2 * n]".
struct Dimension {
  // Whether it is a name alone, which an input gives a value.
  bool IsName() const;

  std::string text;      // An expression for EvaluateDimension, with no spaces. Empty for "...".
  bool is_rest = false;  // `text` names any number of dimensions. An input has at most one such.
};

struct Tensor {
  std::string name;  // Like every name here, an ASCII identifier that starts with a letter.
  std::string doc;   // Like every doc here, any text at all.
  std::string type;  // An element type, such as "f32", or a type variable that some input has.
  std::optional<std::vector<Dimension>> shape;  // Only an input may lack one, and then takes any.
};

struct TypeVariable {
  std::string name;
  std::vector<std::string> types;  // Empty for any.
};

struct Attribute {
  enum class Kind : uint8_t { kInt, kFloat, kBool, kString };  // In the order of a Scalar's types.
  using Scalar = std::variant<int64_t, double, bool, std::string>;

  // "int", "list(float)"
  std::string TypeName() const;

  std::string name;
  std::string doc;
  Kind kind = Kind::kInt;
  bool is_list = false;
  std::optional<std::vector<Scalar>> default_value;  // One element, unless it is a list.
};

struct Definition {
  const TypeVariable* FindTypeVariable(llvm::StringRef wanted) const;
  const Attribute* FindAttribute(llvm::StringRef wanted) const;

  // The single dimensions that the inputs name and no attribute gives, in order of first use.
  std::vector<std::string> NamedDimensions() const;

  bool HasEffects() const { return side_effects || stateful; }

  // The kernel's symbol, such as Scale_cpu_0badcafe. It ends in a digest of what the kernel may
  // rely on, so that one which was built for another definition does not link.
  std::string KernelSymbol(llvm::StringRef backend) const;

  std::string name;
  std::string doc;
  std::string origin;  // "ops.pbtxt:3:1"
  // These four are printable ASCII with no spaces, quotes or backslashes.
  std::string call_target;
  std::string tensorflow_op;
  std::string onnx_domain;
  std::string onnx_type;
  std::vector<TypeVariable> type_variables;
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  std::vector<Attribute> attributes;
  bool side_effects = false;
  bool stateful = false;
  std::vector<std::string> backends;  // Of "cpu" and "cuda".
  // At most one of these is set. The op takes the inputs and a cotangent for each output of floats,
  // and gives one for each input of floats.
  std::string gradient_op;
  std::string gradient_file;  // As a path from the working directory.
};

// "[batch...,2*n]"
std::string FormatShape(const std::vector<Dimension>& shape);

// Whether `text` is an ASCII identifier that starts with a letter.
bool IsName(llvm::StringRef text);

}  // namespace graphcc::custom_ops
