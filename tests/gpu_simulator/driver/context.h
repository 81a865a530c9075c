// The device's primary context, and what it owns. Work runs as soon as a stream is given it, unless
// the stream is being captured.

#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <random>
#include <unordered_map>
#include <utility>
#include <vector>

#include "tests/gpu_simulator/driver/module.h"

namespace graphcc::simulator {

// Owns objects whose addresses are given out, and recognises them.
template <typename T>
class Handles {
 public:
  template <typename... Arguments>
  T* New(Arguments&&... arguments) {
    auto object = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    T* handle = object.get();
    objects_[handle] = std::move(object);
    return handle;
  }

  T& operator[](T* handle) const {
    Require(objects_.contains(handle), Result::kInvalidHandle);
    return *handle;
  }

  void Delete(T* handle) { objects_.erase(&(*this)[handle]); }
  const auto& all() const { return objects_; }

 private:
  std::unordered_map<T*, std::unique_ptr<T>> objects_;
};

using Work = std::function<void()>;

struct Node {
  Work work;
  std::vector<const Node*> dependencies;
  const Node* original = nullptr;  // In an executable graph, the node that this was made from.
};

struct Graph {
  std::list<Node> nodes;  // Each after its dependencies.
};

struct ExecutableGraph : Graph {};

struct Stream {
  std::optional<Graph> capture;
  bool is_capture_ruined = false;
};

struct Event {
  const Stream* capturing_stream = nullptr;  // If it was last recorded in a capture.
};

class Context {
 public:
  Context(GlobalMemory& memory, uint64_t seed) : memory_(memory), random_(seed) {}
  Context(const Context&) = delete;
  ~Context() { memory_.FreeAll(); }

  GlobalMemory& memory() { return memory_; }
  // After a kernel's fault, the context answers every call with it.
  Result fault() const { return fault_; }

  Function& Find(Function* function) const;
  // Null, CU_STREAM_LEGACY and CU_STREAM_PER_THREAD name the default stream.
  Stream& Find(Stream* stream);
  uint8_t* Find(uint64_t address, uint64_t bytes);

  Work Prepare(Function* function, const Extent& grid, const Extent& block, uint32_t shared_bytes,
               void* const* parameters);
  void Submit(Stream* stream, Work work);
  // For a call that cannot be captured. It fails, and so will the capture.
  void RefuseCapture(Stream& stream, Result result = Result::kStreamCaptureUnsupported);
  // Nodes that do not depend on each other run in a random order.
  void RunGraph(const Graph& graph);

  Handles<Module> modules;
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Graph> graphs;
  Handles<ExecutableGraph> executables;

 private:
  GlobalMemory& memory_;
  std::mt19937_64 random_;
  Stream default_stream_;
  Result fault_ = Result::kSuccess;
};

// Writes the error's message, if it has one, to stderr.
void Print(const Error& error);

}  // namespace graphcc::simulator
