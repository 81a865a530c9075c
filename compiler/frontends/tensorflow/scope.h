// The values that the nodes of a function have given so far, and when each is alive.

#pragma once

#include <optional>

#include "compiler/frontends/tensorflow/guard.h"
#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace graphcc::tf {

struct Edge {
  Value value;
  Guard guard;
};

// What has become of a node.
struct Outcome {
  Guard guard;
  Values outputs;
  llvm::SmallVector<Guard> branches;  // For each output of a Switch.
};

// One run of a function. A node that has failed has no outcome.
struct Scope {
  bool IsReady(const Node& node) const {
    return llvm::all_of(node.inputs, [&](const TensorName& input) { return Has(input); });
  }
  bool Has(const TensorName& name) const {
    return arguments.contains(name.ToString()) || outcomes.contains(name.node);
  }

  // Nothing if the node has no such output.
  std::optional<Edge> Lookup(const TensorName& name) const {
    if (const auto found = arguments.find(name.ToString()); found != arguments.end()) {
      return Edge{found->second};
    }
    const Outcome& outcome = outcomes.at(name.node);
    if (outcome.guard.is_never()) return Edge{nullptr, outcome.guard};
    if (name.index < 0) return std::nullopt;
    if (name.index < std::ssize(outcome.branches)) {
      return Edge{outcome.outputs[0], outcome.guard.And(outcome.branches[name.index])};
    }
    if (name.index >= std::ssize(outcome.outputs) || !outcome.outputs[name.index]) {
      return std::nullopt;
    }
    return Edge{outcome.outputs[name.index], outcome.guard};
  }

  const Function& function;
  const Scope* caller;
  llvm::StringMap<Value> arguments;
  llvm::StringMap<Outcome> outcomes;
};

}  // namespace graphcc::tf
