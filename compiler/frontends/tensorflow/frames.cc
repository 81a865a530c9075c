// TensorFlow 1 spells a loop as a cycle of nodes in a *frame*. For each variable:
//
//   Enter -> Merge -> Switch(LoopCond) -> the body -> NextIteration -> Merge again
//                        `-> Exit
//
// The Merges become the arguments of two functions, and so does whatever else the frame reads from
// outside. One function ends at LoopCond, and the other at the NextIterations.

#include "compiler/frontends/tensorflow/frames.h"

#include <algorithm>
#include <utility>

#include "compiler/frontends/tensorflow/order.h"
#include "llvm/ADT/StringMap.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;

struct Frame {
  std::string name;
  size_t parent = 0;
  std::vector<Node> nodes;
};

// Whether `node` is `op` or its twin for references.
bool Is(const Node& node, llvm::StringRef op) {
  llvm::StringRef name = node.op;
  name.consume_front("Ref");
  return name == op;
}

void MakeIdentity(Node& node) { node.op = node.op.starts_with("Ref") ? "RefIdentity" : "Identity"; }

// The first is the function's own. Each comes after the one around it.
std::vector<Frame> SplitIntoFrames(std::vector<Node> nodes) {
  std::vector<Frame> frames(1);
  std::map<std::pair<size_t, std::string>, size_t> children;
  llvm::StringMap<size_t> output_frames;
  for (Node& node : nodes) {
    size_t frame = 0;
    for (const TensorName& input : node.inputs) {
      frame = std::max(frame, output_frames.lookup(input.node));
    }
    for (const std::string& input : node.control_inputs) {
      frame = std::max(frame, output_frames.lookup(input));
    }
    size_t& output_frame = output_frames[node.name];
    output_frame = Is(node, "Exit") ? frames[frame].parent : frame;
    if (Is(node, "Enter")) {
      const auto* name = std::get_if<std::string>(&node.attributes["frame_name"]);
      const auto [child, is_new] = children.try_emplace({frame, name ? *name : ""}, frames.size());
      if (is_new) frames.push_back({.name = child->first.second, .parent = frame});
      output_frame = child->second;
      MakeIdentity(node);
    }
    frames[frame].nodes.push_back(std::move(node));
  }
  return frames;
}

class LoopFolder {
 public:
  explicit LoopFolder(Frame frame) : frame_(std::move(frame)) {
    for (Node& node : frame_.nodes) inside_[node.name] = &node;
  }

  // Adds the While node and its exits to `outside`.
  llvm::Error Fold(std::vector<Node>& outside, Program& program) {
    const auto test = llvm::find_if(frame_.nodes, [](const Node& n) { return n.op == "LoopCond"; });
    if (test == frame_.nodes.end()) {
      return createStringError("the loop '" + frame_.name + "' has no LoopCond");
    }
    loop_ = {.name = test->name, .op = "While"};
    for (Node& node : frame_.nodes) AddIfVariable(node);
    for (Node& node : frame_.nodes) Capture(node);
    for (Node& node : frame_.nodes) {
      if (!Is(node, "Exit")) continue;
      if (llvm::Error error = AddExit(node, outside)) return error;
    }
    for (Node& node : frame_.nodes) {
      if (IsLoopSwitch(node)) {
        node.op = "IdentityN";
        node.inputs[1] = node.inputs[0];
      } else if (Is(node, "NextIteration") || node.op == "LoopCond") {
        MakeIdentity(node);
      }
    }
    if (llvm::Error error = AddFunction("cond", {{loop_.name}}, program)) return error;
    if (llvm::Error error = AddFunction("body", next_, program)) return error;
    outside.push_back(std::move(loop_));
    return llvm::Error::success();
  }

 private:
  bool IsLoopSwitch(const Node& node) const {
    return Is(node, "Switch") && node.inputs.size() == 2 && node.inputs[1].node == loop_.name;
  }

  void AddArgument(const TensorName& argument, const TensorName& first, const TensorName& next) {
    if (!positions_.try_emplace(argument.ToString(), arguments_.size()).second) return;
    arguments_.push_back(argument);
    loop_.inputs.push_back(first);
    next_.push_back(next);
  }

  void AddIfVariable(Node& node) {
    if (!Is(node, "Merge") || node.inputs.size() != 2) return;
    for (const size_t i : {0, 1}) {
      const Node* source = inside_.lookup(node.inputs[i].node);
      if (source == nullptr || !Is(*source, "NextIteration")) continue;
      AddArgument({node.name}, node.inputs[1 - i], node.inputs[i]);
      return node.inputs.clear();
    }
  }

  void Capture(Node& node) {
    for (const TensorName& input : node.inputs) {
      if (!inside_.contains(input.node)) AddArgument(input, input, input);
    }
    std::erase_if(node.control_inputs, [&](const std::string& input) {
      if (inside_.contains(input)) return false;
      loop_.control_inputs.push_back(input);
      return true;
    });
  }

  llvm::Error AddExit(const Node& exit, std::vector<Node>& outside) const {
    const Node* source = exit.inputs.empty() ? nullptr : inside_.lookup(exit.inputs[0].node);
    const auto position = source != nullptr && IsLoopSwitch(*source)
                              ? positions_.find(source->inputs[0].ToString())
                              : positions_.end();
    if (position == positions_.end()) {
      return createStringError(exit.Describe() + " gives no variable of its loop");
    }
    outside.push_back(
        {.name = exit.name, .op = "Identity", .inputs = {{loop_.name, position->second}}});
    return llvm::Error::success();
  }

  llvm::Error AddFunction(llvm::StringRef role, std::vector<TensorName> results, Program& program) {
    Function function = {
        .arguments = arguments_, .results = std::move(results), .nodes = frame_.nodes};
    if (llvm::Error error = PruneAndSort(function)) return error;
    std::string name = frame_.name + " " + role.str();
    while (program.functions.contains(name)) name += "'";
    program.functions[name] = std::move(function);
    loop_.attributes[role] = name;
    loop_.functions.push_back(name);
    return llvm::Error::success();
  }

  Frame frame_;
  llvm::StringMap<Node*> inside_;
  Node loop_;
  std::vector<TensorName> arguments_;
  std::vector<TensorName> next_;
  llvm::StringMap<int64_t> positions_;
};

}  // namespace

llvm::Error FoldFrames(Function& function, Program& program) {
  std::vector<Frame> frames = SplitIntoFrames(std::move(function.nodes));
  const bool has_loops = frames.size() > 1;
  for (; frames.size() > 1; frames.pop_back()) {
    std::vector<Node>& outside = frames[frames.back().parent].nodes;
    if (llvm::Error error = LoopFolder(std::move(frames.back())).Fold(outside, program)) {
      return error;
    }
  }
  function.nodes = std::move(frames.front().nodes);
  return has_loops ? PruneAndSort(function) : llvm::Error::success();
}

}  // namespace graphcc::tf
