#include "backends/gpu/runtime/device.h"

namespace graphcc::gpu {

graphcc_status StatusOf(cuda::Result result) {
  switch (result) {
    case cuda::kSuccess:
      return GRAPHCC_OK;
    case cuda::kOutOfMemory:
      return GRAPHCC_OUT_OF_MEMORY;
    case cuda::kStubLibrary:
    case cuda::kUnsupportedPtxVersion:
    case cuda::kSystemDriverMismatch:
    case cuda::kCompatNotSupportedOnDevice:
      return GRAPHCC_NO_DRIVER;
    case cuda::kNoDevice:
    case cuda::kDeviceUnavailable:
      return GRAPHCC_NO_DEVICE;
    case cuda::kNoBinaryForGpu:
    case cuda::kJitCompilerNotFound:
    case cuda::kJitCompilationDisabled:
      return GRAPHCC_UNSUPPORTED_GPU;
  }
  return GRAPHCC_DRIVER_ERROR;
}

graphcc_status Device::Open() {
  return driver_.is_complete() ? StatusOf(Connect()) : GRAPHCC_NO_DRIVER;
}

cuda::Result Device::Connect() {
  if (cuda::Result error = driver_.init(0)) return error;
  if (cuda::Result error = driver_.context_get_current(&context_)) return error;
  is_retained_ = context_ == nullptr;
  if (cuda::Result error =
          is_retained_ ? driver_.device_get(&device_, 0) : driver_.context_get_device(&device_)) {
    return error;
  }
  const int digits[] = {cuda::kComputeCapabilityMajor, cuda::kComputeCapabilityMinor};
  for (const int attribute : digits) {
    int digit = 0;
    if (cuda::Result error = driver_.device_get_attribute(&digit, attribute, device_)) return error;
    architecture_ = architecture_ * 10 + digit;
  }
  return is_retained_ ? driver_.retain_primary_context(&context_, device_) : cuda::kSuccess;
}

void Device::Close() {
  if (is_retained_) driver_.release_primary_context(device_);
}

}  // namespace graphcc::gpu
