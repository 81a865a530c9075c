#pragma once

#include "backends/gpu/runtime/driver.h"
#include "backends/gpu/runtime/loaded_model.h"
#include "backends/gpu/runtime/tables.h"

namespace graphcc::gpu {

// Walks a program's steps, and puts its kernels on a stream. The context must be current.
class Launcher {
 public:
  // No result of the driver's. The kernel of a custom op has left its message.
  static constexpr cuda::Result kKernelFailed{-1};

  Launcher(const cuda::Driver& driver, const tables::Program& program)
      : driver_(driver), program_(program) {}

  // Builds the graphs, so that no call has to. Destroy follows, even after a failure.
  cuda::Result Prepare(const LoadedModel& model, cuda::DevicePointer workspace,
                       cuda::DevicePointer state);
  void Destroy();

  void SetBuffer(uint64_t buffer, cuda::DevicePointer address) {
    if (buffers_[buffer].address != address) buffers_[buffer] = {address, ++moves_};
  }

  // A stream that is being captured takes kernels, but no graphs.
  cuda::Result Run(uint32_t block, cuda::Stream stream, bool is_captured, runtime::Message& error);

  // The stream must have finished.
  void FreeOpStates() {
    if (host_.states != nullptr) runtime::FreeOpStates(host_.states, program_.op_states);
  }

 private:
  struct Buffer {
    cuda::DevicePointer address;
    uint64_t moved_at;  // Times are values of `moves_`.
  };

  struct Graph {
    cuda::Graph original;  // It owns the nodes, by which the executable graph is updated.
    cuda::GraphExec executable;
    uint64_t updated_at;
  };

  cuda::DevicePointer Resolve(const tables::Address& address) const {
    return buffers_[address.buffer].address + address.offset;
  }

  // The result holds until the next call.
  cuda::KernelNode Describe(uint32_t launch);
  bool HasMovedSince(uint32_t launch, uint64_t time) const;
  cuda::Result Build(Graph& graph, tables::Range launches);

  cuda::Result RunBlock(uint32_t block);
  cuda::Result RunStep(const tables::Step& step);
  cuda::Result Launch(tables::Range launches);
  cuda::Result CallKernel(const tables::Launch& call);
  cuda::Result Replay(Graph& graph, tables::Range launches);
  cuda::Result Read(const tables::Address& address, void* value, size_t bytes);

  const cuda::Driver& driver_;
  const tables::Program& program_;
  const LoadedModel* model_ = nullptr;

  Buffer* buffers_ = nullptr;
  uint64_t moves_ = 0;
  Graph* graphs_ = nullptr;
  cuda::Node* nodes_ = nullptr;  // By launch.
  uint64_t* values_ = nullptr;   // The arguments of one launch,
  void** parameters_ = nullptr;  // and a pointer to each.

  runtime::KernelHost host_ = {};
  cuda::Stream stream_ = nullptr;
  bool is_captured_ = false;
};

}  // namespace graphcc::gpu
