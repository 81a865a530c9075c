#pragma once

#include <memory>
#include <vector>

#include "backends/gpu/runtime/device.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::gpu {

// Buffers on the context that NAME_create would choose. They last as long as this does.
class DeviceMemory {
 public:
  static llvm::Expected<std::unique_ptr<DeviceMemory>> Open();

  DeviceMemory(const DeviceMemory&) = delete;
  ~DeviceMemory();

  llvm::Expected<void*> Allocate(size_t bytes);

  // Each returns when its copy is complete.
  llvm::Error Upload(llvm::ArrayRef<char> from, void* to);
  llvm::Error Download(const void* from, llvm::MutableArrayRef<char> to) const;

 private:
  explicit DeviceMemory(const Device& device) : device_(device) {}

  // Does `work` on the default stream, and waits for it.
  llvm::Error Perform(llvm::function_ref<cuda::Result(const cuda::Driver&)> work) const;

  Device device_;
  std::vector<cuda::DevicePointer> buffers_;
};

}  // namespace graphcc::gpu
