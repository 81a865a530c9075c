// The functions behind NAME_status_message, NAME_model and custom ops, for every backend.

#include "backends/common/abi/types.h"
#include "backends/common/runtime/kernel_host.h"

extern "C" {

[[gnu::always_inline]] const char* GraphccStatusMessage(int status) {
  switch (status) {
    case GRAPHCC_OK:
      return "success";
    case GRAPHCC_NULL_POINTER:
      return "a pointer that the call needs is NULL";
    case GRAPHCC_INVALID_OPTION:
      return "a struct_size or an option is out of range";
    case GRAPHCC_UNKNOWN_OPTION:
      return "a field that is newer than this object is not zero";
    case GRAPHCC_BAD_WORKSPACE:
      return "the workspace is missing, too small or misaligned";
    case GRAPHCC_OUT_OF_MEMORY:
      return "out of memory";
    case GRAPHCC_UNSUPPORTED_CPU:
      return "the processor lacks instructions that the model was compiled to use";
    case GRAPHCC_BAD_STATE:
      return "the model has state, and the context's is missing, too small or misaligned";
    case GRAPHCC_NO_DRIVER:
      return "the CUDA driver, libcuda.so.1, is missing, unusable or older than CUDA 12.1";
    case GRAPHCC_NO_DEVICE:
      return "no CUDA device is available";
    case GRAPHCC_UNSUPPORTED_GPU:
      return "the GPU is older than sm_80, or can load none of the model's code";
    case GRAPHCC_LAUNCH_FAILED:
      return "the GPU failed to run the model";
    case GRAPHCC_MISALIGNED_POINTER:
      return "a device pointer is not a multiple of 16";
    case GRAPHCC_CANNOT_CAPTURE:
      return "the call must wait for the GPU, but its stream is being captured";
    case GRAPHCC_DRIVER_ERROR:
      return "the CUDA driver reported an error";
    case GRAPHCC_KERNEL_FAILED:
      return "the kernel of a custom op failed";
    case GRAPHCC_MISSING_WEIGHTS:
      return "the weights were not given, or their file cannot be opened and mapped";
    case GRAPHCC_TRUNCATED_WEIGHTS:
      return "the weights are cut short";
    case GRAPHCC_CORRUPT_WEIGHTS:
      return "the weights are damaged: they do not match their checksum";
    case GRAPHCC_FOREIGN_WEIGHTS:
      return "these are not the weights that were compiled together with this object";
    case GRAPHCC_MISALIGNED_WEIGHTS:
      return "the pointer to the weights is not a multiple of 64";
    default:
      return "unknown status";
  }
}

[[gnu::always_inline]] const graphcc_model_table* GraphccModel(const graphcc_model_table* table) {
  return table;
}

void GraphccCallKernel(graphcc::runtime::KernelHost* host, graphcc::runtime::Kernel kernel,
                       const void* arguments, const char* op_name, int64_t state) {
  graphcc::runtime::CallKernel(*host, kernel, arguments, op_name, state);
}

}  // extern "C"
