#include "compiler/frontends/tensorflow/order.h"

#include <functional>
#include <queue>
#include <utility>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;

class Sorter {
 public:
  explicit Sorter(Function& function) : function_(function), states_(function.nodes.size()) {
    for (const TensorName& argument : function.arguments) {
      arguments_.insert(argument.ToString());
      argument_nodes_.insert(argument.node);
    }
  }

  llvm::Error Run() {
    for (auto [i, node] : llvm::enumerate(function_.nodes)) {
      if (!positions_.try_emplace(node.name, i).second) {
        return createStringError("two nodes are named '" + node.name + "'");
      }
    }
    if (llvm::Error error = Need(function_.results, function_.targets, kNobody)) return error;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t i = 0; i < needed_.size(); ++i) {
      const Node& node = function_.nodes[needed_[i]];
      if (llvm::Error error = Need(node.inputs, node.control_inputs, needed_[i])) return error;
      if (llvm::Error error = Need(node.captures, {}, needed_[i])) return error;
    }
    return Sort();
  }

 private:
  static constexpr size_t kNobody = SIZE_MAX;

  struct State {
    bool is_needed = false;
    int64_t waits_for = 0;
    std::vector<size_t> readers;
  };

  llvm::Error Need(llvm::ArrayRef<TensorName> tensors, const Strings& nodes, size_t reader) {
    for (const TensorName& tensor : tensors) {
      if (arguments_.contains(tensor.ToString())) continue;
      if (llvm::Error error = Need(tensor.node, reader)) return error;
    }
    for (const std::string& node : nodes) {
      if (argument_nodes_.contains(node)) continue;
      if (llvm::Error error = Need(node, reader)) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error Need(const std::string& name, size_t reader) {
    const auto found = positions_.find(name);
    if (found == positions_.end()) {
      if (reader == kNobody) return createStringError("there is no node '" + name + "'");
      return createStringError(function_.nodes[reader].Describe() + " reads '" + name +
                               "', which is not defined");
    }
    State& state = states_[found->second];
    if (!std::exchange(state.is_needed, true)) needed_.push_back(found->second);
    const bool closes_loop =
        llvm::StringRef(function_.nodes[found->second].op).ends_with("NextIteration");
    if (reader != kNobody && !closes_loop) {
      state.readers.push_back(reader);
      ++states_[reader].waits_for;
    }
    return llvm::Error::success();
  }

  llvm::Error Sort() {
    std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
    for (const size_t i : needed_) {
      if (states_[i].waits_for == 0) ready.push(i);
    }
    std::vector<Node> sorted;
    while (!ready.empty()) {
      const size_t next = ready.top();
      ready.pop();
      sorted.push_back(std::move(function_.nodes[next]));
      for (const size_t reader : states_[next].readers) {
        if (--states_[reader].waits_for == 0) ready.push(reader);
      }
    }
    for (const size_t i : llvm::reverse(needed_)) {
      if (states_[i].waits_for == 0) continue;
      return createStringError(function_.nodes[i].Describe() + " depends on a cycle of nodes");
    }
    function_.nodes = std::move(sorted);
    return llvm::Error::success();
  }

  Function& function_;
  llvm::StringSet<> arguments_;
  llvm::StringSet<> argument_nodes_;
  llvm::StringMap<size_t> positions_;
  std::vector<State> states_;
  std::vector<size_t> needed_;
};

}  // namespace

llvm::Error PruneAndSort(Function& function) { return Sorter(function).Run(); }

}  // namespace graphcc::tf
