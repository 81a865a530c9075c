// The driver's calls for the device, its context, modules and memory, as cuda.h declares them.

#include <cstdlib>

#include "tests/gpu_simulator/driver/driver.h"

namespace graphcc::simulator {
namespace {

constexpr std::pair<Result, const char*> kResultNames[] = {
    {Result::kSuccess, "CUDA_SUCCESS"},
    {Result::kInvalidValue, "CUDA_ERROR_INVALID_VALUE"},
    {Result::kOutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY"},
    {Result::kNotInitialized, "CUDA_ERROR_NOT_INITIALIZED"},
    {Result::kInvalidDevice, "CUDA_ERROR_INVALID_DEVICE"},
    {Result::kInvalidContext, "CUDA_ERROR_INVALID_CONTEXT"},
    {Result::kNoBinaryForGpu, "CUDA_ERROR_NO_BINARY_FOR_GPU"},
    {Result::kInvalidPtx, "CUDA_ERROR_INVALID_PTX"},
    {Result::kInvalidHandle, "CUDA_ERROR_INVALID_HANDLE"},
    {Result::kIllegalState, "CUDA_ERROR_ILLEGAL_STATE"},
    {Result::kNotFound, "CUDA_ERROR_NOT_FOUND"},
    {Result::kIllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS"},
    {Result::kContextIsDestroyed, "CUDA_ERROR_CONTEXT_IS_DESTROYED"},
    {Result::kMisalignedAddress, "CUDA_ERROR_MISALIGNED_ADDRESS"},
    {Result::kLaunchFailed, "CUDA_ERROR_LAUNCH_FAILED"},
    {Result::kNotSupported, "CUDA_ERROR_NOT_SUPPORTED"},
    {Result::kStreamCaptureUnsupported, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"},
    {Result::kStreamCaptureInvalidated, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED"},
    {Result::kStreamCaptureIsolation, "CUDA_ERROR_STREAM_CAPTURE_ISOLATION"},
};

int ValueOf(int device_attribute) {
  switch (device_attribute) {
    case 75:  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
      return kArchitecture / 10;
    case 76:  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
      return kArchitecture % 10;
    default:
      throw Error{Result::kInvalidValue, Concat("unknown device attribute ", device_attribute)};
  }
}

uint64_t Seed() {
  const char* seed = std::getenv("GRAPHCC_SIMULATOR_SEED");
  return seed == nullptr ? 0 : std::strtoull(seed, nullptr, 10);
}

template <typename Body>
Result WithDevice(int device, Body body) {
  return WithDriver([&](Driver& driver) {
    Require(device == 0, Result::kInvalidDevice);
    body(driver);
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result cuInit(unsigned flags) {
  if (flags != 0) return Result::kInvalidValue;
  const std::lock_guard lock(Driver::Get().mutex);
  Driver::Get().is_initialized = true;
  return Result::kSuccess;
}

Result cuGetErrorName(Result result, const char** name) {
  *name = nullptr;
  for (const auto& [known, text] : kResultNames) {
    if (known == result) *name = text;
  }
  return *name == nullptr ? Result::kInvalidValue : Result::kSuccess;
}

Result cuDeviceGetCount(int* count) {
  return WithDriver([&](Driver&) { Given(count) = 1; });
}

Result cuDeviceGet(int* device, int ordinal) {
  return WithDevice(ordinal, [&](Driver&) { Given(device) = 0; });
}

Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  return WithDevice(device, [&](Driver&) { Given(value) = ValueOf(attribute); });
}

Result cuDevicePrimaryCtxRetain(PrimaryContext** context, int device) {
  return WithDevice(device, [&](Driver& driver) {
    Given(context) = &driver.primary;
    if (driver.primary.users++ == 0) driver.primary.context.emplace(driver.memory, Seed());
  });
}

Result cuDevicePrimaryCtxRelease_v2(int device) {
  return WithDevice(device, [&](Driver& driver) {
    Require(driver.primary.users > 0, Result::kInvalidContext);
    if (--driver.primary.users == 0) driver.primary.context.reset();
  });
}

Result cuCtxGetCurrent(PrimaryContext** context) {
  return WithDriver([&](Driver&) {
    Given(context) = Driver::ThreadContexts().empty() ? nullptr : Driver::ThreadContexts().back();
  });
}

Result cuCtxPushCurrent_v2(PrimaryContext* context) {
  return WithDriver([&](Driver& driver) {
    Require(context == &driver.primary, Result::kInvalidContext);
    Driver::ThreadContexts().push_back(context);
  });
}

Result cuCtxPopCurrent_v2(PrimaryContext** context) {
  return WithDriver([&](Driver&) {
    Require(!Driver::ThreadContexts().empty(), Result::kInvalidContext);
    if (context != nullptr) *context = Driver::ThreadContexts().back();
    Driver::ThreadContexts().pop_back();
  });
}

Result cuCtxSetCurrent(PrimaryContext* context) {
  const Result popped = cuCtxPopCurrent_v2(nullptr);
  if (context != nullptr) return cuCtxPushCurrent_v2(context);
  return popped == Result::kInvalidContext ? Result::kSuccess : popped;
}

Result cuCtxGetDevice(int* device) {
  return WithContext([&](Context&) { Given(device) = 0; });
}

Result cuCtxSynchronize() {
  return WithContext([&](Context& context) {
    for (const auto& [stream, owner] : context.streams.all()) context.RefuseCapture(*stream);
  });
}

Result cuModuleLoadData(Module** module, const char* image) {
  return WithContext([&](Context& context) {
    Given(module) = context.modules.New(&Given(image), context.memory());
  });
}

Result cuModuleUnload(Module* module) {
  return WithContext([&](Context& context) {
    context.modules[module].FreeGlobals(context.memory());
    context.modules.Delete(module);
  });
}

Result cuModuleGetFunction(Function** function, Module* module, const char* name) {
  return WithContext(
      [&](Context& context) { Given(function) = &context.modules[module].Find(&Given(name)); });
}

Result cuFuncSetAttribute(Function* function, int attribute, int value) {
  return WithContext([&](Context& context) {
    // CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    Require(attribute == 8, Result::kInvalidValue);
    context.Find(function).AllowDynamicSharedBytes(value);
  });
}

Result cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return WithContext([&](Context& context) {
    Require(bytes != 0, Result::kInvalidValue);
    Given(address) = context.memory().Allocate(bytes);
  });
}

Result cuMemFree_v2(uint64_t address) {
  return WithContext([&](Context& context) {
    if (address != 0) context.memory().Free(address);
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace graphcc::simulator
