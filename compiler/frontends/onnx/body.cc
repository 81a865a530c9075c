#include "compiler/frontends/onnx/body.h"

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace graphcc::onnx {
namespace {

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;
using Nodes = google::protobuf::RepeatedPtrField<proto::NodeProto>;
using NameSet = llvm::DenseSet<StringRef>;

Expected<Names> ReadsOf(const proto::NodeProto& node, const Effects& effects) {
  Names reads;
  llvm::copy_if(node.input(), std::back_inserter(reads), [](auto& name) { return !name.empty(); });
  for (const proto::AttributeProto& attribute : node.attribute()) {
    if (!attribute.has_g()) continue;
    Expected<Body> body = SubgraphBody(attribute.g(), effects);
    if (!body) return body.takeError();
    llvm::append_range(reads, body->captures);
  }
  return reads;
}

// A depth-first search from the outputs. Files ought to be sorted already, but not all are.
class Sorter {
 public:
  Sorter(const Nodes& nodes, const Effects& effects, NameSet given, Body& body)
      : nodes_(nodes),
        effects_(effects),
        given_(std::move(given)),
        body_(body),
        marks_(nodes.size()) {}

  // Gives the names that are read, and that no node makes.
  Expected<llvm::SetVector<StringRef>> Run() && {
    for (int i = 0; i < nodes_.size(); ++i) {
      for (const StringRef name : nodes_[i].output()) {
        if (name.empty() || (!given_.contains(name) && makers_.try_emplace(name, i).second))
          continue;
        return createStringError(Describe(nodes_[i]) + " defines '" + name + "' a second time");
      }
    }
    for (int i = 0; i < nodes_.size(); ++i) {
      if (!effects_.contains(&nodes_[i])) continue;
      if (llvm::Error error = OpenNode(i)) return error;
      if (llvm::Error error = Finish()) return error;
    }
    for (const StringRef output : body_.outputs) {
      if (output.empty()) continue;
      if (llvm::Error error = Open(output)) return error;
      if (llvm::Error error = Finish()) return error;
    }
    return std::move(leaves_);
  }

 private:
  enum class Mark : uint8_t { kNew, kOpen, kDone };
  struct Pending {
    int node;
    Names reads;
    size_t next = 0;
  };

  llvm::Error Finish() {
    while (!stack_.empty()) {
      Pending& top = stack_.back();
      if (top.next < top.reads.size()) {
        if (llvm::Error error = Open(top.reads[top.next++])) return error;
        continue;
      }
      marks_[top.node] = Mark::kDone;
      body_.steps.push_back({&nodes_[top.node], std::move(top.reads)});
      stack_.pop_back();
    }
    return llvm::Error::success();
  }

  llvm::Error Open(StringRef name) {
    const auto maker = makers_.find(name);
    if (maker == makers_.end()) {
      leaves_.insert(name);
    } else if (marks_[maker->second] == Mark::kOpen) {
      return createStringError(Describe(nodes_[maker->second]) + " depends on its own output '" +
                               name + "'");
    } else {
      return OpenNode(maker->second);
    }
    return llvm::Error::success();
  }

  llvm::Error OpenNode(int node) {
    if (marks_[node] != Mark::kNew) return llvm::Error::success();
    Expected<Names> reads = ReadsOf(nodes_[node], effects_);
    if (!reads) return reads.takeError();
    marks_[node] = Mark::kOpen;
    stack_.push_back({node, std::move(*reads)});
    return llvm::Error::success();
  }

  const Nodes& nodes_;
  const Effects& effects_;
  NameSet given_;
  Body& body_;
  std::vector<Mark> marks_;
  llvm::DenseMap<StringRef, int> makers_;
  std::vector<Pending> stack_;
  llvm::SetVector<StringRef> leaves_;
};

// Fills in the steps and the captures. Gives the names of the constants that are read.
Expected<NameSet> Sort(const Nodes& nodes, const Effects& effects, const NameSet& constants,
                       Body& body) {
  NameSet given = constants;
  for (const StringRef input : body.inputs) {
    if (!given.insert(input).second)
      return createStringError("two inputs are named '" + input + "'");
  }
  auto leaves = Sorter(nodes, effects, given, body).Run();
  if (!leaves) return leaves.takeError();
  NameSet read;
  for (const StringRef name : *leaves) {
    if (constants.contains(name)) read.insert(name);
    if (!given.contains(name)) body.captures.push_back(name);
  }
  return read;
}

Expected<Body> Closed(Expected<Body> body) {
  if (!body || body->captures.empty()) return body;
  const StringRef name = body->captures.front();
  for (const Body::Step& step : body->steps) {
    if (!llvm::is_contained(step.reads, name)) continue;
    return createStringError(Describe(*step.node) + " reads '" + name + "', which is not defined");
  }
  return createStringError("the output '" + name + "' is not defined");
}

}  // namespace

Expected<Body> SubgraphBody(const proto::GraphProto& graph, const Effects& effects) {
  NameSet constants;
  for (const auto& tensor : graph.initializer()) constants.insert(tensor.name());
  for (const auto& sparse : graph.sparse_initializer()) constants.insert(sparse.values().name());
  Body body;
  for (const proto::ValueInfoProto& input : graph.input()) {
    if (!constants.contains(input.name())) body.inputs.push_back(input.name());
  }
  for (const proto::ValueInfoProto& output : graph.output()) body.outputs.push_back(output.name());
  Expected<NameSet> read = Sort(graph.node(), effects, constants, body);
  if (!read) return read.takeError();
  for (const auto& tensor : graph.initializer()) {
    if (read->contains(tensor.name())) body.initializers.push_back(&tensor);
  }
  for (const auto& sparse : graph.sparse_initializer()) {
    if (read->contains(sparse.values().name())) body.sparse_initializers.push_back(&sparse);
  }
  return body;
}

Expected<Body> MainBody(const proto::GraphProto& graph, const Effects& effects) {
  return Closed(SubgraphBody(graph, effects));
}

Expected<Body> FunctionBody(const proto::FunctionProto& function, const proto::NodeProto& call,
                            const Effects& effects) {
  Body body;
  llvm::append_range(body.inputs, function.input());
  for (auto [formal, actual] : llvm::zip(function.output(), call.output())) {
    body.outputs.emplace_back(actual.empty() ? StringRef() : StringRef(formal));
  }
  if (llvm::Error error = Sort(function.node(), effects, {}, body).takeError()) return error;
  return Closed(std::move(body));
}

StringRef NameOf(const proto::NodeProto& node) {
  return node.name().empty() && node.output_size() > 0 ? node.output(0) : node.name();
}

std::string Describe(const proto::NodeProto& node) {
  return ("node '" + NameOf(node) + "' (" + node.op_type() + ")").str();
}

}  // namespace graphcc::onnx
