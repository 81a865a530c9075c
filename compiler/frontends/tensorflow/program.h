// A TensorFlow graph and its functions, free of Protobuf, whichever file they came from.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/lowering/site.h"
#include "llvm/ADT/StringSet.h"

namespace graphcc::tf {

using lowering::Strings;

// "node:index", or in a function "node:port:index". An argument is output 0 of its name.
struct TensorName {
  std::string ToString() const { return node + ":" + std::to_string(index); }

  std::string node;
  int64_t index = 0;
  std::string port;  // If there is one, `index` counts within it.
};

// Attributes are stored by kind:
//
//   bool, int, type: int64_t    shape of known rank, list of int, bool or type: Dims
//   string, func: std::string   list of string or func: Strings
//
// An empty list, a list of shapes, a shape of unknown rank, and a name that starts with '_' are
// left out. A tensor is a Literal: a scalar if one value fills it, with its shape under NAME.shape.
// A tensor of strings has them under NAME.strings instead.
struct Node {
  std::string Describe() const { return "node '" + name + "' (" + op + ")"; }
  bool IsVariable() const { return op == "VarHandleOp" || op == "VariableV2" || op == "Variable"; }

  // Null if the attribute is absent, or of another kind.
  template <typename T>
  const T* Find(llvm::StringRef attribute) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? nullptr : std::get_if<T>(&found->second);
  }

  std::string name;
  std::string op;
  std::vector<TensorName> inputs;
  Strings control_inputs;
  lowering::Attributes attributes;
  Strings functions;   // All that its attributes name.
  std::string defect;  // Such as "has a value that ...". It matters only if the node is needed.

  // What a custom op must know beyond `attributes`: which are types, and which are empty lists.
  Strings type_attributes;
  Strings empty_lists;

  std::string gradient;  // The name of what replaces its op's gradient, if anything does.
  // Tensors of its function that its saved gradient reads, or those of the nodes that it calls.
  std::vector<TensorName> captures;
};

struct Function {
  std::vector<TensorName> arguments;  // These hide any output of the same name.
  std::vector<TensorName> results;
  Strings result_names;
  Strings targets;  // Nodes that run for their effects.
  std::vector<Node> nodes;
};

// A tensor of a function that is running when a saved gradient's node is reached.
struct Capture {
  std::string function;  // Empty for the main one.
  TensorName tensor;
};

// What tf.custom_gradient leaves. The function takes a cotangent for each output of an IdentityN,
// and then the captures.
struct SavedGradient {
  std::string function;
  std::vector<Capture> captures;
  // For each input of the node, whether it has a result. Empty if unknown.
  std::vector<bool> gives;
  std::string defect;  // Such as "reads ...".
};

// The arguments of `main` are the feeds, and then the nodes of the variables that have a value. Its
// results are the fetches.
struct Program {
  Function main;
  // The variables that are TensorFlow 1's references, and not resources.
  llvm::StringSet<> references;
  std::map<std::string, Function, std::less<>> functions;
  std::map<std::string, SavedGradient, std::less<>> gradients;
  Extensions extensions;
};

}  // namespace graphcc::tf
