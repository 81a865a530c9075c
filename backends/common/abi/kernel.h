/* What the kernels of all custom ops share. The struct only ever grows at the end. */
#ifndef GRAPHCC_KERNEL_V1
#define GRAPHCC_KERNEL_V1

#include <stdint.h>

/* NOLINTBEGIN: this is C. */

/* A kernel returns zero, or else fails the model's call. */
typedef struct graphcc_call {
  uint32_t struct_size;
  uint32_t error_bytes;
  char* error;  /* Room for a message that says why the kernel failed. */
  void* stream; /* For a CUDA kernel: the cudaStream_t or CUstream to put its work on. */
  /* For a stateful op: NULL at first, and then what the kernel left here in its last call from
     this place in this instance. NAME_reset and NAME_destroy pass it to `free_state`, if set. */
  void* state;
  void (*free_state)(void* state);
} graphcc_call;

/* Copies the message, and gives what the kernel should return. */
static inline int graphcc_fail(graphcc_call* call, const char* message) {
  uint32_t length = 0;
  while (message[length] != '\0' && length + 1 < call->error_bytes) {
    call->error[length] = message[length];
    ++length;
  }
  call->error[length] = '\0';
  return 1;
}

/* A library exports its kernels even if it hides its other symbols. */
#if defined(__GNUC__)
#define GRAPHCC_KERNEL __attribute__((visibility("default")))
#else
#define GRAPHCC_KERNEL
#endif

/* NOLINTEND */

#endif /* GRAPHCC_KERNEL_V1 */
