// The driver's calls that give the device work: copies, launches, streams, events and graphs.

#include <algorithm>
#include <cstring>

#include "tests/gpu_simulator/driver/driver.h"

namespace graphcc::simulator {
namespace {

// CUDA_KERNEL_NODE_PARAMS_v2, but for the fields that count only where there is no function.
struct KernelNode {
  Function* function;
  Extent grid;
  Extent block;
  unsigned shared_bytes;
  void** parameters;
  void** extra;
};

Work Prepare(Context& context, const KernelNode& node) {
  Require(node.extra == nullptr, Result::kNotSupported);
  return context.Prepare(node.function, node.grid, node.block, node.shared_bytes, node.parameters);
}

// `work` takes the context. A copy of nothing succeeds, whatever its addresses.
template <typename Transfer>
Result SubmitTransfer(Stream* stream, size_t bytes, Transfer work) {
  return WithContext([&](Context& context) {
    if (bytes != 0) context.Submit(stream, [&context, work] { work(context); });
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result cuMemcpyHtoDAsync_v2(uint64_t to, const char* from, size_t bytes, Stream* stream) {
  return SubmitTransfer(stream, bytes, [=](Context& context) {
    std::memcpy(context.Find(to, bytes), &Given(from), bytes);
  });
}

Result cuMemcpyDtoHAsync_v2(char* to, uint64_t from, size_t bytes, Stream* stream) {
  return SubmitTransfer(stream, bytes, [=](Context& context) {
    std::memcpy(&Given(to), context.Find(from, bytes), bytes);
  });
}

Result cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, Stream* stream) {
  return SubmitTransfer(stream, bytes, [=](Context& context) {
    std::memmove(context.Find(to, bytes), context.Find(from, bytes), bytes);
  });
}

Result cuMemsetD8Async(uint64_t to, unsigned char value, size_t bytes, Stream* stream) {
  return SubmitTransfer(
      stream, bytes, [=](Context& context) { std::memset(context.Find(to, bytes), value, bytes); });
}

Result cuMemcpyHtoD_v2(uint64_t to, const char* from, size_t bytes) {
  return cuMemcpyHtoDAsync_v2(to, from, bytes, nullptr);
}

Result cuMemcpyDtoH_v2(char* to, uint64_t from, size_t bytes) {
  return cuMemcpyDtoHAsync_v2(to, from, bytes, nullptr);
}

Result cuLaunchKernel(Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      Stream* stream, void** parameters, void** extra) {
  const Extent grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
  return WithContext([&](Context& context) {
    context.Submit(stream,
                   Prepare(context, {function, grid, block, shared_bytes, parameters, extra}));
  });
}

Result cuStreamCreate(Stream** stream, unsigned flags) {
  return WithContext([&](Context& context) {
    Require(flags <= 1, Result::kInvalidValue);
    Given(stream) = context.streams.New();
  });
}

Result cuStreamDestroy_v2(Stream* stream) {
  return WithContext([&](Context& context) { context.streams.Delete(stream); });
}

Result cuStreamSynchronize(Stream* stream) {
  return WithContext([&](Context& context) { context.RefuseCapture(context.Find(stream)); });
}

Result cuStreamBeginCapture_v2(Stream* stream, int /*mode*/) {
  return WithContext([&](Context& context) {
    Require(&context.Find(stream) == stream, Result::kStreamCaptureUnsupported);
    Require(!stream->capture, Result::kIllegalState);
    stream->capture.emplace();
  });
}

Result cuStreamEndCapture(Stream* stream, Graph** graph) {
  return WithContext([&](Context& context) {
    Given(graph) = nullptr;
    Stream ended = std::exchange(context.Find(stream), {});
    Require(ended.capture.has_value(), Result::kIllegalState);
    Require(!ended.is_capture_ruined, Result::kStreamCaptureInvalidated);
    *graph = context.graphs.New(std::move(*ended.capture));
  });
}

Result cuStreamIsCapturing(Stream* stream, int* status) {
  return WithContext([&](Context& context) {
    const Stream& found = context.Find(stream);
    Given(status) = found.is_capture_ruined ? 2 : found.capture ? 1 : 0;  // CUstreamCaptureStatus
  });
}

// A capture cannot wait for work outside it. Nor, here, can it spread to a second stream.
Result cuStreamWaitEvent(Stream* stream, Event* event, unsigned /*flags*/) {
  return WithContext([&](Context& context) {
    const Stream* capturing = context.events[event].capturing_stream;
    if (capturing != nullptr) return Require(capturing == stream, Result::kNotSupported);
    context.RefuseCapture(context.Find(stream), Result::kStreamCaptureIsolation);
  });
}

Result cuEventCreate(Event** event, unsigned /*flags*/) {
  return WithContext([&](Context& context) { Given(event) = context.events.New(); });
}

Result cuEventRecord(Event* event, Stream* stream) {
  return WithContext([&](Context& context) {
    context.events[event].capturing_stream = context.Find(stream).capture ? stream : nullptr;
  });
}

Result cuEventDestroy_v2(Event* event) {
  return WithContext([&](Context& context) { context.events.Delete(event); });
}

Result cuGraphCreate(Graph** graph, unsigned flags) {
  return WithContext([&](Context& context) {
    Require(flags == 0, Result::kInvalidValue);
    Given(graph) = context.graphs.New();
  });
}

Result cuGraphDestroy(Graph* graph) {
  return WithContext([&](Context& context) { context.graphs.Delete(graph); });
}

Result cuGraphAddKernelNode_v2(Node** node, Graph* graph, const Node* const* dependencies,
                               size_t dependency_count, const KernelNode* kernel) {
  return WithContext([&](Context& context) {
    std::list<Node>& nodes = context.graphs[graph].nodes;
    Node added = {Prepare(context, Given(kernel))};
    for (size_t i = 0; i < dependency_count; ++i) {
      const Node* dependency = (&Given(dependencies))[i];
      const auto is_it = [&](const Node& other) { return &other == dependency; };
      Require(std::any_of(nodes.rbegin(), nodes.rend(), is_it), Result::kInvalidValue);
      added.dependencies.push_back(dependency);
    }
    Given(node) = &nodes.emplace_back(std::move(added));
  });
}

Result cuGraphInstantiateWithFlags(ExecutableGraph** executable, Graph* graph,
                                   unsigned long long /*flags*/) {
  return WithContext([&](Context& context) {
    const Graph& original = context.graphs[graph];
    Given(executable) = context.executables.New();
    for (const Node& node : original.nodes) {
      (*executable)->nodes.push_back({node.work, node.dependencies, &node});
    }
  });
}

Result cuGraphExecKernelNodeSetParams_v2(ExecutableGraph* executable, const Node* node,
                                         const KernelNode* kernel) {
  return WithContext([&](Context& context) {
    std::list<Node>& nodes = context.executables[executable].nodes;
    const auto found = std::ranges::find(nodes, node, &Node::original);
    Require(found != nodes.end(), Result::kInvalidValue);
    found->work = Prepare(context, Given(kernel));
  });
}

Result cuGraphLaunch(ExecutableGraph* executable, Stream* stream) {
  return WithContext([&](Context& context) {
    context.RefuseCapture(context.Find(stream));
    context.RunGraph(context.executables[executable]);
  });
}

Result cuGraphExecDestroy(ExecutableGraph* executable) {
  return WithContext([&](Context& context) { context.executables.Delete(executable); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace graphcc::simulator
