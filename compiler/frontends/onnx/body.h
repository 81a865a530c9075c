// The part of a graph or function that its outputs and effects need, in an order in which it can be
// lowered.

#pragma once

#include <vector>

#include "compiler/frontends/onnx/file.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::onnx {

using Names = std::vector<llvm::StringRef>;
// The nodes that run even if nothing reads them. They keep the order of the file.
using Effects = llvm::DenseSet<const proto::NodeProto*>;

struct Body {
  struct Step {
    const proto::NodeProto* node;
    Names reads;  // Its inputs, and what its subgraphs capture.
  };

  Names inputs;  // Those that have an initializer are constants, and not listed.
  Names outputs;
  Names captures;  // What it reads from the graphs around it.
  std::vector<const proto::TensorProto*> initializers;
  std::vector<const proto::SparseTensorProto*> sparse_initializers;
  std::vector<Step> steps;
};

// These fail on a cycle, or on a name that is defined twice. Only a subgraph may capture.
llvm::Expected<Body> SubgraphBody(const proto::GraphProto& graph, const Effects& effects);
llvm::Expected<Body> MainBody(const proto::GraphProto& graph, const Effects& effects);
// Only what `call` needs, with an empty name for each output that it does not.
llvm::Expected<Body> FunctionBody(const proto::FunctionProto& function,
                                  const proto::NodeProto& call, const Effects& effects);

// A node's own name, or else that of its first output.
llvm::StringRef NameOf(const proto::NodeProto& node);

// "node 'name' (Op)"
std::string Describe(const proto::NodeProto& node);

}  // namespace graphcc::onnx
