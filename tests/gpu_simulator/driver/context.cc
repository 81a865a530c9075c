#include "tests/gpu_simulator/driver/context.h"

#include <algorithm>
#include <cstdio>

namespace graphcc::simulator {

void Print(const Error& error) {
  if (!error.message.empty()) std::fprintf(stderr, "GPU simulator: %s\n", error.message.c_str());
}

Function& Context::Find(Function* function) const {
  const auto owns = [&](const auto& module) { return module.second->Owns(function); };
  Require(std::ranges::any_of(modules.all(), owns), Result::kInvalidHandle);
  return *function;
}

Stream& Context::Find(Stream* stream) {
  return reinterpret_cast<uintptr_t>(stream) <= 2 ? default_stream_ : streams[stream];
}

uint8_t* Context::Find(uint64_t address, uint64_t bytes) {
  uint8_t* place = memory_.Find(address, bytes);
  if (place != nullptr) return place;
  throw Error{Result::kInvalidValue,
              Concat("the ", bytes, " bytes at ", Hex(address), " are not in one allocation")};
}

Work Context::Prepare(Function* function, const Extent& grid, const Extent& block,
                      uint32_t shared_bytes, void* const* parameters) {
  return [this, function, launch = Find(function).Prepare(grid, block, shared_bytes, parameters)] {
    if (fault_ != Result::kSuccess) return;
    const Kernel& kernel = Find(function).kernel();  // Its module may be gone by now.
    try {
      Run(kernel, launch, memory_, random_);
    } catch (const Error& error) {  // As on a GPU, it is a later call that fails.
      Print(error);
      fault_ = error.result;
    }
  };
}

void Context::Submit(Stream* stream, Work work) {
  Stream& found = Find(stream);
  if (!found.capture) return work();
  Require(!found.is_capture_ruined, Result::kStreamCaptureInvalidated);
  std::list<Node>& nodes = found.capture->nodes;
  Node node = {std::move(work)};
  if (!nodes.empty()) node.dependencies = {&nodes.back()};
  nodes.push_back(std::move(node));
}

void Context::RefuseCapture(Stream& stream, Result result) {
  stream.is_capture_ruined = stream.capture.has_value();
  Require(!stream.capture, result);
}

void Context::RunGraph(const Graph& graph) {
  std::unordered_map<const Node*, uint64_t> finish_times;
  std::vector<std::pair<uint64_t, const Node*>> order;
  for (const Node& node : graph.nodes) {
    uint64_t time = 0;
    for (const Node* dependency : node.dependencies)
      time = std::max(time, finish_times[dependency]);
    order.emplace_back(finish_times[node.original] = time + 1 + random_() % 1024, &node);
  }
  std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [time, node] : order) node->work();
}

}  // namespace graphcc::simulator
