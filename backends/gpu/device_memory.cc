#include "backends/gpu/device_memory.h"

#include <bit>

namespace graphcc::gpu {

llvm::Expected<std::unique_ptr<DeviceMemory>> DeviceMemory::Open() {
  Device device;
  if (device.Open() != GRAPHCC_OK) return llvm::createStringError("cannot use a CUDA device");
  return std::unique_ptr<DeviceMemory>(new DeviceMemory(device));
}

DeviceMemory::~DeviceMemory() {
  device_.Enter([&] {
    for (const cuda::DevicePointer buffer : buffers_) device_.driver().free(buffer);
    return cuda::kSuccess;
  });
  device_.Close();
}

llvm::Error DeviceMemory::Perform(
    llvm::function_ref<cuda::Result(const cuda::Driver&)> work) const {
  const cuda::Driver& driver = device_.driver();
  const cuda::Result result = device_.Enter([&] {
    if (const cuda::Result error = work(driver)) return error;
    return driver.stream_synchronize(nullptr);
  });
  if (result == cuda::kSuccess) return llvm::Error::success();
  return llvm::createStringError("the CUDA driver reports " + llvm::Twine(driver.NameOf(result)));
}

llvm::Expected<void*> DeviceMemory::Allocate(size_t bytes) {
  if (bytes == 0) return nullptr;
  if (llvm::Error error = Perform([&](const cuda::Driver& driver) {
        cuda::DevicePointer buffer = 0;
        const cuda::Result result = driver.allocate(&buffer, bytes);
        if (result == cuda::kSuccess) buffers_.push_back(buffer);
        return result;
      })) {
    return error;
  }
  return std::bit_cast<void*>(buffers_.back());
}

llvm::Error DeviceMemory::Upload(llvm::ArrayRef<char> from, void* to) {
  if (from.empty()) return llvm::Error::success();
  return Perform([&](const cuda::Driver& driver) {
    return driver.upload(std::bit_cast<cuda::DevicePointer>(to), from.data(), from.size(), nullptr);
  });
}

llvm::Error DeviceMemory::Download(const void* from, llvm::MutableArrayRef<char> to) const {
  if (to.empty()) return llvm::Error::success();
  return Perform([&](const cuda::Driver& driver) {
    return driver.download(to.data(), std::bit_cast<cuda::DevicePointer>(from), to.size(), nullptr);
  });
}

}  // namespace graphcc::gpu
