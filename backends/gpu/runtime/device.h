#pragma once

#include "backends/common/abi/types.h"
#include "backends/gpu/runtime/driver.h"

namespace graphcc::gpu {

// What a result of the driver means while an instance is being created.
graphcc_status StatusOf(cuda::Result result);

// A CUDA context, and the driver that it belongs to.
class Device {
 public:
  // Takes the thread's current context, or else device 0's primary one. Close follows a success.
  graphcc_status Open();
  void Close();

  const cuda::Driver& driver() const { return driver_; }
  cuda::Context context() const { return context_; }
  int architecture() const { return architecture_; }  // 86 for sm_86.

  // Calls `work` with the context current, and leaves the thread as it was.
  template <typename Work>
  cuda::Result Enter(Work work) const {
    cuda::Context current = nullptr;
    if (cuda::Result error = driver_.context_get_current(&current)) return error;
    const bool switches = current != context_;
    if (cuda::Result error = switches ? driver_.context_push(context_) : cuda::kSuccess) {
      return error;
    }
    const cuda::Result result = work();
    if (switches) driver_.context_pop(&current);
    return result;
  }

 private:
  cuda::Result Connect();

  cuda::Driver driver_;
  cuda::Context context_ = nullptr;
  int device_ = 0;
  int architecture_ = 0;
  bool is_retained_ = false;
};

}  // namespace graphcc::gpu
