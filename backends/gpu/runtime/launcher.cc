#include "backends/gpu/runtime/launcher.h"

#include "backends/gpu/runtime/host_memory.h"

namespace graphcc::gpu {

using cuda::kSuccess;
using cuda::Result;
using tables::Range;
using tables::Step;

Result Launcher::Prepare(const LoadedModel& model, cuda::DevicePointer workspace,
                         cuda::DevicePointer state) {
  model_ = &model;
  uint32_t most = 0;
  for (const tables::Launch& launch : program_.launches) {
    if (launch.arguments.count > most) most = launch.arguments.count;
  }
  if (!AllocateZeros(buffers_, program_.buffer_count) ||
      !AllocateZeros(graphs_, program_.graphs.size) ||
      !AllocateZeros(nodes_, program_.launches.size) || !AllocateZeros(values_, most + 1) ||
      !AllocateZeros(parameters_, most + 1) || !AllocateZeros(host_.states, program_.op_states)) {
    return cuda::kOutOfMemory;
  }
  for (uint32_t i = 0; i <= most; ++i) parameters_[i] = &values_[i];
  buffers_[tables::kWorkspace].address = workspace;
  buffers_[tables::kWeights].address = model.weights();
  buffers_[tables::kState].address = state;
  for (uint64_t i = 0; i < program_.graphs.size; ++i) {
    if (Result error = Build(graphs_[i], program_.graphs[i])) return error;
  }
  return kSuccess;
}

void Launcher::Destroy() {
  FreeOpStates();
  for (uint64_t i = 0; graphs_ != nullptr && i < program_.graphs.size; ++i) {
    if (graphs_[i].executable != nullptr) driver_.graph_exec_destroy(graphs_[i].executable);
    if (graphs_[i].original != nullptr) driver_.graph_destroy(graphs_[i].original);
  }
  void* const arrays[] = {buffers_, graphs_, nodes_, values_, parameters_, host_.states};
  for (void* array : arrays) free(array);
}

cuda::KernelNode Launcher::Describe(uint32_t launch) {
  const auto& [index, phase, arguments] = program_.launches[launch];
  uint64_t* value = values_;
  for (const tables::Address& address : program_.arguments[arguments]) *value++ = Resolve(address);
  *value = phase;  // The driver reads the low half.
  const tables::Kernel& kernel = program_.kernels[index];
  return {.function = model_->function(index),
          .grid = {kernel.blocks, 1, 1},
          .block = {kernel.threads, 1, 1},
          .shared_bytes = kernel.shared_bytes,
          .parameters = parameters_,
          .extra = nullptr,
          .library_kernel = nullptr,
          .context = nullptr};
}

bool Launcher::HasMovedSince(uint32_t launch, uint64_t time) const {
  for (const tables::Address& address : program_.arguments[program_.launches[launch].arguments]) {
    if (buffers_[address.buffer].moved_at > time) return true;
  }
  return false;
}

// Each node waits for the one before it, since they share the workspace.
Result Launcher::Build(Graph& graph, Range launches) {
  if (Result error = driver_.graph_create(&graph.original, 0)) return error;
  const cuda::Node* previous = nullptr;
  for (uint32_t i = launches.first; i < launches.first + launches.count; ++i) {
    const cuda::KernelNode node = Describe(i);
    if (Result error = driver_.graph_add_kernel(&nodes_[i], graph.original, previous,
                                                previous == nullptr ? 0 : 1, &node)) {
      return error;
    }
    previous = &nodes_[i];
  }
  return driver_.graph_instantiate(&graph.executable, graph.original, 0);
}

Result Launcher::Run(uint32_t block, cuda::Stream stream, bool is_captured,
                     runtime::Message& error) {
  host_ = {.has_failed = 0, .error = &error, .states = host_.states, .stream = stream};
  stream_ = stream;
  is_captured_ = is_captured;
  return RunBlock(block);
}

Result Launcher::RunBlock(uint32_t block) {
  for (const Step& step : program_.steps[program_.blocks[block]]) {
    if (Result error = RunStep(step)) return error;
  }
  return kSuccess;
}

Result Launcher::RunStep(const Step& step) {
  switch (step.kind) {
    case Step::kLaunch:
      return Launch({step.index, 1});
    case Step::kGraph: {
      const Range launches = program_.graphs[step.index];
      return is_captured_ ? Launch(launches) : Replay(graphs_[step.index], launches);
    }
    case Step::kCall:
      return CallKernel(program_.launches[step.index]);
    case Step::kRepeat:
      for (uint64_t i = 0; i < step.count; ++i) {
        if (Result error = RunBlock(step.index)) return error;
      }
      return kSuccess;
    case Step::kWhile:
      for (uint8_t goes_on = 0;;) {
        if (Result error = Read(step.condition, &goes_on, sizeof(goes_on))) return error;
        if (goes_on == 0) return kSuccess;
        if (Result error = RunBlock(step.index)) return error;
      }
    case Step::kChoose: {
      uint32_t choice = 0;
      if (Result error = Read(step.condition, &choice, sizeof(choice))) return error;
      return RunBlock(step.index + (choice < step.count ? choice : step.count - 1));
    }
  }
  __builtin_unreachable();
}

Result Launcher::Launch(Range launches) {
  for (uint32_t i = launches.first; i < launches.first + launches.count; ++i) {
    const cuda::KernelNode node = Describe(i);
    if (Result error = driver_.launch(node.function, node.grid[0], 1, 1, node.block[0], 1, 1,
                                      node.shared_bytes, stream_, node.parameters, nullptr)) {
      return error;
    }
  }
  return kSuccess;
}

Result Launcher::CallKernel(const tables::Launch& call) {
  uint64_t* value = values_;
  for (const tables::Address& address : program_.arguments[call.arguments])
    *value++ = Resolve(address);
  program_.callers[call.kernel](&host_, reinterpret_cast<void* const*>(values_));
  return host_.has_failed != 0 ? kKernelFailed : kSuccess;
}

// An update does not affect the launches of the graph that are already on their way.
Result Launcher::Replay(Graph& graph, Range launches) {
  if (graph.updated_at != moves_) {
    for (uint32_t i = launches.first; i < launches.first + launches.count; ++i) {
      if (!HasMovedSince(i, graph.updated_at)) continue;
      const cuda::KernelNode node = Describe(i);
      if (Result error = driver_.graph_update_kernel(graph.executable, nodes_[i], &node)) {
        return error;
      }
    }
    graph.updated_at = moves_;
  }
  return driver_.graph_launch(graph.executable, stream_);
}

Result Launcher::Read(const tables::Address& address, void* value, size_t bytes) {
  if (Result error = driver_.download(value, Resolve(address), bytes, stream_)) return error;
  return driver_.stream_synchronize(stream_);
}

}  // namespace graphcc::gpu
