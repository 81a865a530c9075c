#pragma once

#include "backends/gpu/runtime/device.h"
#include "backends/gpu/runtime/tables.h"

namespace graphcc::gpu {

// A model's kernels and weights on one context. All its instances there share them.
class LoadedModel {
 public:
  // Both need the device's context to be current. `model` is set only on success.
  static cuda::Result Acquire(const Device& device, const tables::Program& program,
                              const char* weights, cuda::Stream stream, LoadedModel*& model);
  void Release(const cuda::Driver& driver);

  cuda::Function function(uint32_t kernel) const { return functions_[kernel]; }
  cuda::DevicePointer weights() const { return weights_; }

 private:
  cuda::Result Load(const Device& device, const tables::Program& program, const char* weights,
                    cuda::Stream stream);
  cuda::Result LoadBestImage(const Device& device, const tables::Program& program);
  cuda::Result FindFunctions(const cuda::Driver& driver, const tables::Program& program);
  void Destroy(const cuda::Driver& driver);

  LoadedModel* next_;
  uint64_t users_;
  cuda::Context context_;
  cuda::Module module_;
  cuda::Function* functions_;
  cuda::DevicePointer weights_;
};

}  // namespace graphcc::gpu
