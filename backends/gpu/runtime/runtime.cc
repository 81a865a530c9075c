// The functions behind NAME_create, NAME_invoke and the rest, for a GPU. They are compiled to
// bitcode and linked into every object, which binds their leading arguments to its tables.
//
// This is freestanding code: it has no system headers and no constructors of globals.

#include <stddef.h>
#include <stdint.h>

#include "backends/common/abi/types.h"
#include "backends/common/runtime/checks.h"
#include "backends/gpu/runtime/device.h"
#include "backends/gpu/runtime/host_memory.h"
#include "backends/gpu/runtime/launcher.h"
#include "backends/gpu/runtime/loaded_model.h"
#include "backends/gpu/runtime/tables.h"

namespace graphcc::gpu {

using cuda::kSuccess;
using cuda::Result;

constexpr uint64_t kPointerAlignment = 16;

class Instance {
 public:
  // Null if there is no memory.
  static void* operator new(size_t bytes) noexcept { return calloc(1, bytes); }
  static void operator delete(void* memory) { free(memory); }

  Instance(const tables::Program& program, cuda::Stream stream)
      : program_(program), launcher_(driver(), program), stream_(stream) {}

  // Stop follows a success.
  int Start(const char* weights) {
    if (int status = device_.Open()) return status;
    const Result result = device_.Enter([&] { return Acquire(weights); });
    if (result != kSuccess) Stop();
    return StatusOf(result);
  }

  void Stop() {
    bool has_released = false;
    device_.Enter([&] {
      if (may_be_busy_) driver().context_synchronize();  // The caller's stream may be gone.
      Release();
      has_released = true;
      return kSuccess;
    });
    // As a process exits, the driver may go first. The host's memory is still ours to free.
    if (!has_released) Release();
    device_.Close();
  }

  int Invoke(const graphcc_signature& signature, uint32_t index, const void* const* inputs,
             void* const* outputs) {
    if (int status = runtime::CheckPresent(signature, inputs, outputs, error_)) return status;
    const tables::Entry& entry = program_.entries[index];
    const int32_t count = signature.input_count;
    if (!SetBuffers("input", entry.first_input, signature.inputs, count, inputs) ||
        !SetBuffers("output", entry.first_input + count, signature.outputs, signature.output_count,
                    outputs)) {
      return GRAPHCC_MISALIGNED_POINTER;
    }
    return Perform(entry.reads_back != 0, [&](bool is_captured) {
      may_be_busy_ |= !is_captured;
      return launcher_.Run(entry.block, stream_, is_captured, error_);
    });
  }

  int Reset() {
    const bool waits = program_.op_states > 0;
    return Perform(waits, [&](bool is_captured) {
      if (Result error = waits ? Wait() : kSuccess) return error;
      launcher_.FreeOpStates();
      if (state_ == 0) return kSuccess;
      may_be_busy_ |= !is_captured;
      return InitializeState();
    });
  }

  int Synchronize() {
    return Perform(/*waits=*/true, [&](bool /*is_captured*/) { return Wait(); });
  }

  int SetStream(cuda::Stream stream) {
    Result result = kSuccess;
    if (may_be_busy_ && stream != stream_) result = device_.Enter([&] { return HandOver(stream); });
    if (result == kSuccess) stream_ = stream;
    return Report(result);
  }

  const char* error() const { return error_.text; }

 private:
  const cuda::Driver& driver() const { return device_.driver(); }

  Result Allocate(cuda::DevicePointer& memory, uint64_t bytes) {
    return bytes == 0 ? kSuccess : driver().allocate(&memory, bytes);
  }

  Result Acquire(const char* weights) {
    if (Result error = LoadedModel::Acquire(device_, program_, weights, stream_, model_))
      return error;
    if (Result error = Allocate(workspace_, program_.workspace_bytes)) return error;
    if (Result error = Allocate(state_, program_.state_bytes)) return error;
    if (Result error = launcher_.Prepare(*model_, workspace_, state_)) return error;
    if (state_ == 0) return kSuccess;
    may_be_busy_ = true;
    if (Result error = InitializeState()) return error;
    return Wait();
  }

  void Release() {
    launcher_.Destroy();
    if (state_ != 0) driver().free(state_);
    if (workspace_ != 0) driver().free(workspace_);
    if (model_ != nullptr) model_->Release(driver());
  }

  Result InitializeState() {
    if (Result error = driver().fill(state_, 0, program_.state_bytes, stream_)) return error;
    for (const auto& [to, from, bytes] : program_.initial_values) {
      if (Result error = driver().copy(state_ + to, model_->weights() + from, bytes, stream_)) {
        return error;
      }
    }
    return kSuccess;
  }

  Result Wait() {
    may_be_busy_ = false;
    return driver().stream_synchronize(stream_);
  }

  bool SetBuffers(const char* role, uint64_t first, const graphcc_tensor* const* tensors,
                  int32_t count, const void* const* pointers) {
    for (int32_t i = 0; i < count; ++i) {
      const auto address = reinterpret_cast<uintptr_t>(pointers[i]);
      if (address % kPointerAlignment != 0 && tensors[i]->may_be_null == 0) {
        error_.Set({"the pointer to ", role, " '", tensors[i]->name, "' is not a multiple of 16"});
        return false;
      }
      launcher_.SetBuffer(first + i, address);
    }
    return true;
  }

  Result IsCaptured(cuda::Stream stream, bool& is_captured) const {
    int status = cuda::kNotCapturing;
    const Result result = driver().stream_is_capturing(stream, &status);
    is_captured = status != cuda::kNotCapturing;
    return result;
  }

  // Waiting would ruin the caller's capture, so work that `waits` is refused before it starts.
  template <typename Work>
  int Perform(bool waits, Work work) {
    bool is_captured = false;
    const Result result = device_.Enter([&] {
      if (Result error = IsCaptured(stream_, is_captured)) return error;
      return waits && is_captured ? kSuccess : work(is_captured);
    });
    if (result != kSuccess || !waits || !is_captured) return Report(result);
    error_.Set({"the call must wait for the GPU, but its stream is being captured"});
    return GRAPHCC_CANNOT_CAPTURE;
  }

  // Calls share the workspace, so `next` waits for those on the old stream. A capture cannot depend
  // on work outside it: the caller orders its launches.
  Result HandOver(cuda::Stream next) {
    const cuda::Stream streams[] = {next, stream_};
    for (const cuda::Stream stream : streams) {
      bool is_captured = false;
      if (Result error = IsCaptured(stream, is_captured); error || is_captured) return error;
    }
    cuda::Event done = nullptr;
    if (Result error = driver().event_create(&done, cuda::kDisableTiming)) return error;
    Result result = driver().event_record(done, stream_);
    if (result == kSuccess) result = driver().stream_wait_event(next, done, 0);
    driver().event_destroy(done);
    return result;
  }

  int Report(Result result) {
    if (result == Launcher::kKernelFailed) return GRAPHCC_KERNEL_FAILED;
    error_.Clear();
    if (result == kSuccess) return GRAPHCC_OK;
    error_.Set({"the GPU failed to run the model: the driver reports ", driver().NameOf(result)});
    return result == cuda::kOutOfMemory ? GRAPHCC_OUT_OF_MEMORY : GRAPHCC_LAUNCH_FAILED;
  }

  const tables::Program& program_;
  Device device_;
  Launcher launcher_;
  cuda::Stream stream_;
  bool may_be_busy_ = false;  // Whether we have put work on a stream, and not seen it finish.
  LoadedModel* model_ = nullptr;
  cuda::DevicePointer workspace_ = 0;
  cuda::DevicePointer state_ = 0;
  runtime::Message error_ = {};
};

static int StartInstance(const tables::Program& program, const char* weights, cuda::Stream stream,
                         Instance*& started) {
  auto* instance = new Instance(program, stream);
  if (instance == nullptr) return GRAPHCC_OUT_OF_MEMORY;
  if (int status = instance->Start(weights)) {
    delete instance;
    return status;
  }
  started = instance;
  return GRAPHCC_OK;
}

extern "C" {

[[gnu::always_inline]] int GraphccCreate(const tables::Program* program,
                                         const runtime::WeightSource* source,
                                         const graphcc_options* given, Instance** created) {
  if (created == nullptr) return GRAPHCC_NULL_POINTER;
  *created = nullptr;
  graphcc_options options;
  if (int status = runtime::Read(given, runtime::kFirstOptionsSize, options)) return status;
  const bool ends_inside_stream =
      options.stream != nullptr &&
      options.struct_size < offsetof(graphcc_options, stream) + sizeof(void*);
  if (ends_inside_stream) return GRAPHCC_INVALID_OPTION;

  runtime::Weights weights;
  if (int status = runtime::OpenWeights(*source, options, weights)) return status;
  const int status = StartInstance(*program, runtime::DataOf(*source, weights.file),
                                   static_cast<cuda::Stream>(options.stream), *created);
  runtime::CloseWeights(*source, weights);  // The GPU has its own copy.
  return status;
}

int GraphccInvoke(const graphcc_signature* signature, uint32_t entry, Instance* instance,
                  const void* const* inputs, void* const* outputs) {
  return instance == nullptr ? GRAPHCC_NULL_POINTER
                             : instance->Invoke(*signature, entry, inputs, outputs);
}

int GraphccSetStream(Instance* instance, cuda::Stream stream) {
  return instance == nullptr ? GRAPHCC_NULL_POINTER : instance->SetStream(stream);
}

int GraphccSynchronize(Instance* instance) {
  return instance == nullptr ? GRAPHCC_NULL_POINTER : instance->Synchronize();
}

int GraphccReset(Instance* instance) {
  return instance == nullptr ? GRAPHCC_NULL_POINTER : instance->Reset();
}

const char* GraphccError(const Instance* instance) {
  return instance == nullptr ? runtime::kNullInstance : instance->error();
}

void GraphccDestroy(Instance* instance) {
  if (instance != nullptr) instance->Stop();
  delete instance;
}

}  // extern "C"

}  // namespace graphcc::gpu
