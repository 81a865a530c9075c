// How both runtimes, and the interpreter, call the kernels of custom ops. This is freestanding
// code.

#pragma once

#include <stdint.h>

#include "backends/common/abi/kernel.h"
#include "backends/common/runtime/checks.h"

namespace graphcc::runtime {

// What a stateful kernel keeps for one place in the graph. It starts as zeros.
struct OpState {
  void* state;
  void (*free_state)(void* state);
};

// What the kernels share during one call of a model.
struct KernelHost {
  int32_t has_failed;  // Generated code reads this, and knows that it comes first.
  Message* error;
  OpState* states;
  void* stream;
};

using Kernel = int (*)(graphcc_call* call, const void* arguments);

// What the compiler makes for each call: it gives the kernel its arguments.
using KernelCaller = void (*)(KernelHost* host, void* const* buffers);

// A negative `state` is none.
inline void CallKernel(KernelHost& host, Kernel kernel, const void* arguments, const char* op_name,
                       int64_t state) {
  Message reason;
  reason.Clear();
  OpState none = {};
  OpState& kept = state < 0 ? none : host.states[state];
  graphcc_call call = {.struct_size = sizeof(call),
                       .error_bytes = sizeof(reason.text),
                       .error = reason.text,
                       .stream = host.stream,
                       .state = kept.state,
                       .free_state = kept.free_state};
  const int status = kernel(&call, arguments);
  kept = {call.state, call.free_state};
  if (status == 0) return;
  host.has_failed = 1;
  host.error->Set({"op '", op_name, "' failed", reason.text[0] == '\0' ? "" : ": ", reason.text});
}

// In the reverse of the graph's order.
[[gnu::always_inline]] inline void FreeOpStates(OpState* states, uint64_t count) {
  for (uint64_t i = count; i-- > 0;) {
    const auto [state, free_state] = states[i];
    states[i] = {};
    if (state != nullptr && free_state != nullptr) free_state(state);
  }
}

}  // namespace graphcc::runtime
