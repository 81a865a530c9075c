/* Kernels for cuda.mlir, and a program that calls it. As C they use only the driver, which the
   simulator stands in for. nvcc makes Reverse a real kernel:

     graphcc gen-ops --ops version1.pbtxt --header ops.h
     graphcc compile cuda.mlir --ops version1.pbtxt --backend cuda -o model.o
     nvcc -I. -I../../interface/programs -x cu -c cuda.c && nvcc cuda.o model.o -ldl && ./a.out */

#include <dlfcn.h>

#include "check.h"
#include "model.h"
#include "ops.h"

typedef uintptr_t Word;

static void Driver(const char* name, Word a, Word b, Word c, Word d) {
  typedef int (*Call)(Word, Word, Word, Word);
  EXPECT(((Call)dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))(a, b, c, d) == 0);
}

static void* stream;
static int live_counters;

#ifdef __CUDACC__
__global__ void Reverse(const float* x, float* y) {
  y[threadIdx.x] = x[blockDim.x - 1 - threadIdx.x];
}
#endif

int Reverse_cuda(graphcc_call* call, const Reverse_arguments* args) {
  EXPECT(call->stream == stream);
  const float* x = (const float*)args->x.data;
  float* y = (float*)args->y.data;
#ifdef __CUDACC__
  // clang-format off
  Reverse<<<1, args->n, 0, (cudaStream_t)call->stream>>>(x, y);
  // clang-format on
  if (cudaError_t error = cudaGetLastError()) return graphcc_fail(call, cudaGetErrorString(error));
#else
  for (int64_t i = 0; i < args->n; ++i) {
    Driver("cuMemcpyDtoDAsync_v2", (Word)(y + i), (Word)(x + args->n - 1 - i), 4, (Word)stream);
  }
#endif
  return 0;
}

static void FreeCounter(void* counter) {
  --live_counters;
  free(counter);
}

int Count_cuda(graphcc_call* call, const Count_arguments* args) {
  if (call->state == NULL) {
    ++live_counters;
    call->state = calloc(1, 1);
    call->free_state = FreeCounter;
  }
  uint8_t* counter = (uint8_t*)call->state;
  if (*counter == args->limit) return graphcc_fail(call, "at the limit");
  Driver("cuMemsetD8Async", (Word)args->count.data, 0, 4, (Word)call->stream);
  Driver("cuMemsetD8Async", (Word)args->count.data, (*counter)++, 1, (Word)call->stream);
  return 0;
}

/* The first element of the output, or -1 after a kernel's failure. */
static float Run(model_instance* model, const void* x, void* y) {
  const int status = model_invoke(model, &x, &y);
  if (status == GRAPHCC_KERNEL_FAILED) return -1;
  EXPECT(status == GRAPHCC_OK);
  float first;
  Driver("cuMemcpyDtoHAsync_v2", (Word)&first, (Word)y, sizeof first, (Word)stream);
  EXPECT(model_synchronize(model) == GRAPHCC_OK);
  return first;
}

int main(void) {
  enum { kNonBlocking = 1 };
  const float values[] = {10, 20, 30, 40};
  void *context, *x, *y;
  Driver("cuInit", 0, 0, 0, 0);
  Driver("cuDevicePrimaryCtxRetain", (Word)&context, 0, 0, 0);
  Driver("cuCtxPushCurrent_v2", (Word)context, 0, 0, 0);
  Driver("cuStreamCreate", (Word)&stream, kNonBlocking, 0, 0);
  Driver("cuMemAlloc_v2", (Word)&x, sizeof values, 0, 0);
  Driver("cuMemAlloc_v2", (Word)&y, sizeof values, 0, 0);
  Driver("cuMemcpyHtoDAsync_v2", (Word)x, (Word)values, sizeof values, (Word)stream);

  model_instance* model;
  EXPECT(model_create(NULL, &model) == GRAPHCC_OK && model_set_stream(model, stream) == GRAPHCC_OK);
  EXPECT(Run(model, x, y) == 43 && Run(model, x, y) == 52 && Run(model, x, y) == -1);
  EXPECT(strcmp(model_error(model), "op 'Count' failed: at the limit") == 0);
  EXPECT(model_reset(model) == GRAPHCC_OK && live_counters == 0);
  EXPECT(Run(model, x, y) == 43 && live_counters == 1);
  model_destroy(model);
  EXPECT(live_counters == 0);
  puts("passed");
  return 0;
}
