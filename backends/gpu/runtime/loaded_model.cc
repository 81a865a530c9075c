#include "backends/gpu/runtime/loaded_model.h"

#include "backends/gpu/runtime/host_memory.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int pthread_mutex_lock(void* mutex);
extern "C" int pthread_mutex_unlock(void* mutex);
// NOLINTEND(readability-identifier-naming)

namespace graphcc::gpu {
namespace {

// A kernel must ask to have more.
constexpr uint32_t kDefaultSharedBytes = 48 << 10;

// The runtime's only mutable globals: independent instances have no other way to find each other.
// Each object has its own. On Linux, zeros are an unlocked pthread_mutex_t.
alignas(16) char mutex[64];
LoadedModel* loaded_models = nullptr;

class Lock {
 public:
  Lock() { pthread_mutex_lock(mutex); }
  ~Lock() { pthread_mutex_unlock(mutex); }
};

// A cubin runs only within its own generation.
bool Suits(const tables::Image& image, uint32_t architecture) {
  return image.architecture <= architecture &&
         (image.is_ptx != 0 || image.architecture / 10 == architecture / 10);
}

}  // namespace

cuda::Result LoadedModel::Acquire(const Device& device, const tables::Program& program,
                                  const char* weights, cuda::Stream stream, LoadedModel*& model) {
  const Lock lock;
  LoadedModel* found = loaded_models;
  while (found != nullptr && found->context_ != device.context()) found = found->next_;
  if (found == nullptr) {
    if (!AllocateZeros(found, 1)) return cuda::kOutOfMemory;
    if (cuda::Result error = found->Load(device, program, weights, stream)) {
      found->Destroy(device.driver());
      return error;
    }
    found->next_ = loaded_models;
    loaded_models = found;
  }
  ++found->users_;
  model = found;
  return cuda::kSuccess;
}

void LoadedModel::Release(const cuda::Driver& driver) {
  const Lock lock;
  if (--users_ > 0) return;
  LoadedModel** link = &loaded_models;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  Destroy(driver);
}

cuda::Result LoadedModel::Load(const Device& device, const tables::Program& program,
                               const char* weights, cuda::Stream stream) {
  const cuda::Driver& driver = device.driver();
  context_ = device.context();
  if (cuda::Result error = LoadBestImage(device, program)) return error;
  if (cuda::Result error = FindFunctions(driver, program)) return error;
  const uint64_t bytes = program.weight_bytes;
  if (bytes == 0) return cuda::kSuccess;
  if (cuda::Result error = driver.allocate(&weights_, bytes)) return error;
  if (cuda::Result error = driver.upload(weights_, weights, bytes, stream)) return error;
  return driver.stream_synchronize(stream);  // Other instances have other streams.
}

// A driver refuses a cubin from a toolkit that is too new for it, but can still compile the PTX.
cuda::Result LoadedModel::LoadBestImage(const Device& device, const tables::Program& program) {
  cuda::Result result = cuda::kNoBinaryForGpu;
  for (const tables::Image& image : program.images) {
    if (!Suits(image, device.architecture())) continue;
    cuda::Module module = nullptr;
    result = device.driver().module_load(&module, &program.bytes[image.offset]);
    if (result == cuda::kSuccess) module_ = module;
    if (result == cuda::kSuccess || result == cuda::kOutOfMemory) break;
  }
  return result;
}

cuda::Result LoadedModel::FindFunctions(const cuda::Driver& driver,
                                        const tables::Program& program) {
  if (!AllocateZeros(functions_, program.kernels.size)) return cuda::kOutOfMemory;
  for (uint64_t i = 0; i < program.kernels.size; ++i) {
    const tables::Kernel& kernel = program.kernels[i];
    cuda::Result result =
        driver.module_get_function(&functions_[i], module_, &program.bytes[kernel.name]);
    if (result == cuda::kSuccess && kernel.shared_bytes > kDefaultSharedBytes) {
      result = driver.function_set_attribute(functions_[i], cuda::kMaxDynamicSharedBytes,
                                             static_cast<int>(kernel.shared_bytes));
    }
    if (result != cuda::kSuccess) return result;
  }
  return cuda::kSuccess;
}

void LoadedModel::Destroy(const cuda::Driver& driver) {
  if (weights_ != 0) driver.free(weights_);
  if (module_ != nullptr) driver.module_unload(module_);
  free(functions_);
  free(this);
}

}  // namespace graphcc::gpu
