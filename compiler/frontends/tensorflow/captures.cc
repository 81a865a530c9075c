#include "compiler/frontends/tensorflow/captures.h"

#include "compiler/frontends/lowering/expansion_budget.h"
#include "llvm/ADT/SetVector.h"

namespace graphcc::tf {
namespace {

using Captures = llvm::SetVector<const Capture*>;

class Connector {
 public:
  explicit Connector(Program& program) : program_(program) {}

  // Gives the captures that are left to the function's callers.
  Captures Connect(llvm::StringRef name, Function& function, int depth) {
    llvm::StringSet<> nodes;
    for (const Node& node : function.nodes) nodes.insert(node.name);
    Captures outer;
    for (Node& node : function.nodes) {
      for (const Capture* capture : CapturesOf(node, depth)) {
        if (capture->function != name) {
          outer.insert(capture);
        } else if (nodes.contains(capture->tensor.node) && capture->tensor.node != node.name) {
          node.captures.push_back(capture->tensor);
        }
      }
    }
    return outer;
  }

 private:
  Captures CapturesOf(const Node& node, int depth) {
    Captures captures = OfCallee(node.op, depth);
    for (const std::string& callee : node.functions) captures.set_union(OfCallee(callee, depth));
    if (const auto saved = program_.gradients.find(node.gradient);
        saved != program_.gradients.end()) {
      for (const Capture& capture : saved->second.captures) captures.insert(&capture);
    }
    return captures;
  }

  // The survey refuses calls that are circular or too deep.
  Captures OfCallee(const std::string& name, int depth) {
    const auto found = program_.functions.find(name);
    if (found == program_.functions.end() || depth > lowering::kMaxCallDepth) return {};
    const auto [entry, is_new] = callees_.try_emplace(name);
    if (is_new) entry->second = Connect(name, found->second, depth + 1);
    return entry->second;
  }

  Program& program_;
  std::map<std::string, Captures> callees_;
};

}  // namespace

void ConnectCaptures(Program& program) {
  if (!program.gradients.empty()) Connector(program).Connect("", program.main, 0);
}

}  // namespace graphcc::tf
