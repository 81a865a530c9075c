// Every call that an object makes to the CUDA driver, declared as in CUDA 12's cuda.h. They are
// found by name when an instance is created, so a program links without the CUDA Toolkit.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace graphcc::gpu::cuda {

// The values of CUresult that we tell apart.
enum Result : int32_t {
  kSuccess = 0,
  kOutOfMemory = 2,
  kStubLibrary = 34,
  kDeviceUnavailable = 46,
  kNoDevice = 100,
  kNoBinaryForGpu = 209,
  kJitCompilerNotFound = 221,
  kUnsupportedPtxVersion = 222,
  kJitCompilationDisabled = 223,
  kSystemDriverMismatch = 803,
  kCompatNotSupportedOnDevice = 804,
};

using DevicePointer = uint64_t;
using Context = struct OpaqueContext*;
using Module = struct OpaqueModule*;
using Function = struct OpaqueFunction*;
using Stream = struct OpaqueStream*;
using Event = struct OpaqueEvent*;
using Graph = struct OpaqueGraph*;
using Node = struct OpaqueNode*;
using GraphExec = struct OpaqueGraphExec*;

inline constexpr int kComputeCapabilityMajor = 75;  // Of CUdevice_attribute.
inline constexpr int kComputeCapabilityMinor = 76;
inline constexpr int kMaxDynamicSharedBytes = 8;  // Of CUfunction_attribute.
inline constexpr int kNotCapturing = 0;           // Of CUstreamCaptureStatus.
inline constexpr unsigned kDisableTiming = 2;     // Of CUevent_flags.

// CUDA_KERNEL_NODE_PARAMS_v2.
struct KernelNode {
  Function function;
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes;
  void** parameters;
  void** extra;
  void* library_kernel;  // These two count only where there is no function.
  Context context;
};

// Constructing one opens libcuda.so.1. It stays open, since the driver has threads of its own.
class Driver {
  template <typename... Parameters>
  using Call = Result (*)(Parameters...);

  struct Symbol {
    template <typename... Parameters>
    operator Call<Parameters...>() const {
      return reinterpret_cast<Call<Parameters...>>(address);
    }

    void* address;
  };

  static void* OpenLibrary();
  Symbol Find(const char* name);

  void* library_ = OpenLibrary();
  bool is_complete_ = true;

 public:
  // Whether the library is there, and has all the calls.
  bool is_complete() const { return is_complete_; }

  // Such as "CUDA_ERROR_INVALID_VALUE".
  const char* NameOf(Result result) const;

  Call<unsigned> init = Find("cuInit");
  Call<Result, const char**> get_error_name = Find("cuGetErrorName");
  Call<int*, int> device_get = Find("cuDeviceGet");
  Call<int*, int, int> device_get_attribute = Find("cuDeviceGetAttribute");

  Call<Context*, int> retain_primary_context = Find("cuDevicePrimaryCtxRetain");
  Call<int> release_primary_context = Find("cuDevicePrimaryCtxRelease_v2");
  Call<Context*> context_get_current = Find("cuCtxGetCurrent");
  Call<int*> context_get_device = Find("cuCtxGetDevice");
  Call<Context> context_push = Find("cuCtxPushCurrent_v2");
  Call<Context*> context_pop = Find("cuCtxPopCurrent_v2");
  Call<> context_synchronize = Find("cuCtxSynchronize");

  Call<Module*, const void*> module_load = Find("cuModuleLoadData");
  Call<Module> module_unload = Find("cuModuleUnload");
  Call<Function*, Module, const char*> module_get_function = Find("cuModuleGetFunction");
  Call<Function, int, int> function_set_attribute = Find("cuFuncSetAttribute");

  Call<DevicePointer*, size_t> allocate = Find("cuMemAlloc_v2");
  Call<DevicePointer> free = Find("cuMemFree_v2");
  Call<DevicePointer, const void*, size_t, Stream> upload = Find("cuMemcpyHtoDAsync_v2");
  Call<void*, DevicePointer, size_t, Stream> download = Find("cuMemcpyDtoHAsync_v2");
  Call<DevicePointer, DevicePointer, size_t, Stream> copy = Find("cuMemcpyDtoDAsync_v2");
  Call<DevicePointer, unsigned char, size_t, Stream> fill = Find("cuMemsetD8Async");

  Call<Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream,
       void**, void**>
      launch = Find("cuLaunchKernel");
  Call<Stream> stream_synchronize = Find("cuStreamSynchronize");
  Call<Stream, int*> stream_is_capturing = Find("cuStreamIsCapturing");
  Call<Stream, Event, unsigned> stream_wait_event = Find("cuStreamWaitEvent");
  Call<Event*, unsigned> event_create = Find("cuEventCreate");
  Call<Event, Stream> event_record = Find("cuEventRecord");
  Call<Event> event_destroy = Find("cuEventDestroy_v2");

  Call<Graph*, unsigned> graph_create = Find("cuGraphCreate");
  Call<Node*, Graph, const Node*, size_t, const KernelNode*> graph_add_kernel =
      Find("cuGraphAddKernelNode_v2");
  Call<GraphExec*, Graph, unsigned long long> graph_instantiate =
      Find("cuGraphInstantiateWithFlags");
  Call<GraphExec, Node, const KernelNode*> graph_update_kernel =
      Find("cuGraphExecKernelNodeSetParams_v2");
  Call<GraphExec, Stream> graph_launch = Find("cuGraphLaunch");
  Call<GraphExec> graph_exec_destroy = Find("cuGraphExecDestroy");
  Call<Graph> graph_destroy = Find("cuGraphDestroy");
};

}  // namespace graphcc::gpu::cuda
