// graphcc's stand-in for TensorFlow's header of this name: the base of every class that
// `graphcc tfcompile` and `graphcc aot_compile_cpu` generate. It is C++11, and has no library.

#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>

#include "tensorflow/core/platform/types.h"

#ifndef XLA_ALIGN
#define XLA_ALIGN alignas(64)
#endif

namespace Eigen {
struct ThreadPoolDevice;
}  // namespace Eigen

namespace xla {
class HloProfilePrinterData;
class ProgramShapeProto;
}  // namespace xla

namespace tensorflow {

// Owns the buffers of one compiled model, and serves one thread at a time. The arguments are the
// feeds and then the variables. The results are the fetches and then the writable variables.
class XlaCompiledCpuFunction {
 public:
  // What a generated class knows of its model.
  struct StaticData {
    struct Buffer {
      const char* name;
      int bytes;
      int paired_with;  // Of a writable variable: its result, or its argument. Otherwise -1.
    };

    const Buffer* args;  // Each table ends with a null name.
    const Buffer* results;
    int num_feeds;
    int num_variables;
    int num_fetches;
    int num_results;
    bool has_names;

    // An engine is the model's workspace, with any hidden state and threads.
    void* (*create_engine)(int threads);
    void (*destroy_engine)(void* engine);
    int (*run)(void* engine, const void* const* args, void* const* results);
    bool has_threads;
  };

  enum class AllocMode {
    ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS,
    RESULTS_PROFILES_AND_TEMPS_ONLY,  // The caller sets every argument's buffer.
    ARGS_RESULTS_PROFILES_AND_TEMPS = ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS,
  };

  // The buffers start as zeros, and stay where they are.
  explicit XlaCompiledCpuFunction(
      const StaticData& data, AllocMode mode = AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS)
      : data_(&data), engine_(data.create_engine(1), data.destroy_engine) {
    AllocateBuffers(mode != AllocMode::RESULTS_PROFILES_AND_TEMPS_ONLY);
  }

  XlaCompiledCpuFunction(XlaCompiledCpuFunction&&) = default;
  XlaCompiledCpuFunction& operator=(XlaCompiledCpuFunction&&) = default;
  virtual ~XlaCompiledCpuFunction() = default;

  // Fails if an argument that the model reads has no buffer, or if there is no engine.
  bool Run() { return data_->run(engine_.get(), args_, results_) == 0; }
  std::string error_msg() const { return {}; }

  int num_args() const { return data_->num_feeds + data_->num_variables; }
  int num_variables() const { return data_->num_variables; }
  int num_results() const { return data_->num_results; }

  void* arg_data(size_t index) { return args_[index]; }
  const void* arg_data(size_t index) const { return args_[index]; }
  int arg_size(int index) const { return data_->args[index].bytes; }

  // Copies nothing. `data` needs only its element's alignment. A variable is updated in it.
  void set_arg_data(size_t index, const void* data) {
    args_[index] = const_cast<void*>(data);
    const int result = data_->args[index].paired_with;
    if (result >= 0) results_[result] = args_[index];
  }

  void* result_data(size_t index) { return results_[index]; }
  const void* result_data(size_t index) const { return results_[index]; }
  void** results() { return results_; }
  const void* const* results() const { return results_; }

  // The lookups give -1, and the names null, for what is not there.
  bool HasNameIndices() const { return data_->has_names; }
  int LookupArgIndex(const std::string& name) const {
    return Find(data_->args, 0, data_->num_feeds, name);
  }
  int LookupVariableIndex(const std::string& name) const {  // Among all the arguments.
    return Find(data_->args, data_->num_feeds, num_args(), name);
  }
  int LookupResultIndex(const std::string& name) const {
    return Find(data_->results, 0, data_->num_fetches, name);
  }
  const char* GetArgName(int index) const { return NameAt(data_->args, data_->num_feeds, index); }
  const char* GetVariableName(int index) const {
    return NameAt(data_->args + data_->num_feeds, data_->num_variables, index);
  }
  const char* GetResultName(int index) const {
    return NameAt(data_->results, data_->num_fetches, index);
  }

  // graphcc's own. It counts the calling thread, and -1 is one for each core. It does nothing
  // unless the model was compiled for multithreading, and then a change resets any hidden state.
  void set_thread_count(int threads) {
    if (!data_->has_threads || threads == threads_) return;
    engine_.reset(data_->create_engine(threads));
    threads_ = threads;
  }

  // Takes only the size of an Eigen::ThreadPoolDevice: the threads are the model's own.
  template <typename Device>
  auto set_thread_pool(const Device* pool) -> decltype(void(pool->numThreads())) {
    set_thread_count(pool == nullptr ? 1 : pool->numThreads());
  }
  // For a caller that has only declared that type.
  void set_thread_pool(const void* pool) { set_thread_count(pool == nullptr ? 1 : -1); }

  // These would need XLA's protos.
  const xla::ProgramShapeProto* ProgramShape() const { return nullptr; }
  bool hlo_profiling_enabled() const { return false; }
  const std::int64_t* profile_counters() const { return nullptr; }
  const xla::HloProfilePrinterData& hlo_profile_printer_data() const { std::abort(); }

 protected:
  enum : size_t { kAlignment = 64 };

  static char* Aligned(void* memory) {
    return static_cast<char*>(memory) + (0 - reinterpret_cast<std::uintptr_t>(memory)) % kAlignment;
  }

 private:
  static size_t Padded(const StaticData::Buffer& buffer) {
    return (static_cast<size_t>(buffer.bytes) + kAlignment - 1) / kAlignment * kAlignment;
  }

  static bool IsFetch(const StaticData::Buffer& result) {
    return result.name != nullptr && result.paired_with < 0;
  }

  void AllocateBuffers(bool for_args) {
    const StaticData::Buffer* args = data_->args + (for_args ? 0 : num_args());
    const StaticData::Buffer* results = data_->results;
    size_t bytes = static_cast<size_t>(num_args() + num_results()) * sizeof(void*) + kAlignment;
    for (int i = 0; args[i].name != nullptr; ++i) bytes += Padded(args[i]);
    for (int i = 0; IsFetch(results[i]); ++i) bytes += Padded(results[i]);
    memory_.reset(new char[bytes]());

    args_ = static_cast<void**>(static_cast<void*>(memory_.get()));
    results_ = args_ + num_args();
    char* next = Aligned(results_ + num_results());
    for (size_t i = 0; args[i].name != nullptr; next += Padded(args[i++])) set_arg_data(i, next);
    for (size_t i = 0; IsFetch(results[i]); next += Padded(results[i++])) results_[i] = next;
  }

  int Find(const StaticData::Buffer* buffers, int begin, int end, const std::string& name) const {
    if (!HasNameIndices() || name.empty()) return -1;
    for (int i = begin; i < end; ++i) {
      if (name == buffers[i].name) return i;
    }
    return -1;
  }

  const char* NameAt(const StaticData::Buffer* buffers, int count, int index) const {
    return HasNameIndices() && index >= 0 && index < count ? buffers[index].name : nullptr;
  }

  const StaticData* data_;
  std::unique_ptr<char[]> memory_;  // The two arrays below, and then the buffers.
  void** args_ = nullptr;
  void** results_ = nullptr;
  std::unique_ptr<void, void (*)(void*)> engine_;
  int threads_ = 1;
};

}  // namespace tensorflow
