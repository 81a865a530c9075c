// What the user may say about a TensorFlow model, and where the ports of the result came from.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/frontends/model.h"

namespace graphcc::tf {

// Each is empty unless it was given. docs/tensorflow.md says what they mean.
struct Options {
  bool operator==(const Options&) const = default;

  std::string config;                  // The path of a tf2xla.Config.
  std::vector<std::string> feeds;      // Tensors, such as "x" and "split:1".
  std::vector<std::string> fetches;    // Likewise.
  std::string signature;               // Its key.
  std::vector<std::string> tags;       // Of the graph within a SavedModel.
  std::string checkpoint;              // The prefix of its files.
  std::vector<std::string> variables;  // Nodes that become inputs, or the one word "all".
};

// Inputs are the feeds and then the variables. Outputs are the fetches and then the variables that
// can be written, each paired with its input.
enum class Role : uint8_t { kFeed, kFetch, kVariable };

struct Origin {
  Role role = Role::kFeed;
  std::string name;  // As the config or the signature has it, or empty. It may hold any bytes.
  std::string node;  // Likewise.
};

// These are for a model that came from TensorFlow's files, and hold until it is compiled.
Origin InputOrigin(const Model& model, size_t input);
Origin OutputOrigin(const Model& model, size_t output);

// What the reader puts on an argument or a result of the main function.
mlir::NamedAttribute OriginAttribute(const Origin& origin, mlir::MLIRContext& context);

}  // namespace graphcc::tf
