// A node at one of its uses: a function's nodes take their attributes from each call.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/frontends/onnx/catalog.h"
#include "compiler/frontends/onnx/file.h"
#include "compiler/frontends/onnx/origin.h"
#include "compiler/frontends/onnx/tensors.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

namespace graphcc::onnx {

struct Node;

// The values that the nodes of a graph can read. Null is an optional input that was left out.
struct Scope {
  // Nothing if the node that makes it has failed.
  std::optional<mlir::Value> Lookup(llvm::StringRef name) const;

  const Opsets& opsets;
  const Node* caller = nullptr;  // Of the function that the graph is in.
  const Scope* outer = nullptr;  // Of a subgraph.
  llvm::DenseMap<llvm::StringRef, std::optional<mlir::Value>> values{};
};

struct Node {
  struct BoundAttribute {
    const proto::AttributeProto* value;
    const Scope* scope;  // Where it was written, which matters to a graph. Null for a default.
  };

  // Checks the node against its schema. Errors finish a sentence that begins with the node.
  llvm::Error Bind(const Scope& scope);

  // The node as ONNX's library wants it, to make a function body.
  proto::NodeProto Resolved() const;
  std::vector<proto::TypeProto> InputTypes() const;

  const proto::NodeProto& source;
  Origin origin;
  Definition definition;
  Values inputs;
  std::map<llvm::StringRef, BoundAttribute> attributes;
};

// Anything but a graph. The error finishes a sentence that begins with the attribute.
llvm::Expected<Attribute> ReadAttribute(const proto::AttributeProto& value, TensorReader& tensors);

}  // namespace graphcc::onnx
