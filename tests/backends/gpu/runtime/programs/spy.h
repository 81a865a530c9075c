/* Stands between an object and the driver, through the linker's --wrap of dlopen, dlsym, calloc and
   free. It counts the calls and what they acquire, and can make any one of them fail. */

#pragma once

#include <dlfcn.h>
#include <stdint.h>

#include "check.h"

/* Each has what it adds to `held`. A release never fails. */
#define CALLS(X)                          \
  X(cuInit, 0)                            \
  X(cuDeviceGet, 0)                       \
  X(cuDeviceGetAttribute, 0)              \
  X(cuDevicePrimaryCtxRetain, 1)          \
  X(cuDevicePrimaryCtxRelease_v2, -1)     \
  X(cuModuleLoadData, 1)                  \
  X(cuModuleUnload, -1)                   \
  X(cuModuleGetFunction, 0)               \
  X(cuMemAlloc_v2, 1)                     \
  X(cuMemFree_v2, -1)                     \
  X(cuMemcpyHtoDAsync_v2, 0)              \
  X(cuMemcpyDtoHAsync_v2, 0)              \
  X(cuMemcpyDtoDAsync_v2, 0)              \
  X(cuMemsetD8Async, 0)                   \
  X(cuLaunchKernel, 0)                    \
  X(cuStreamSynchronize, 0)               \
  X(cuStreamWaitEvent, 0)                 \
  X(cuEventCreate, 1)                     \
  X(cuEventDestroy_v2, -1)                \
  X(cuGraphCreate, 1)                     \
  X(cuGraphDestroy, -1)                   \
  X(cuGraphAddKernelNode_v2, 0)           \
  X(cuGraphInstantiateWithFlags, 1)       \
  X(cuGraphExecDestroy, -1)               \
  X(cuGraphExecKernelNodeSetParams_v2, 0) \
  X(cuGraphLaunch, 0)

enum {
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNoDevice = 100,
  kNoBinary = 209,
  kIllegalAddress = 700
};

#define COUNTER(name, change) int name;
static struct {
  CALLS(COUNTER)
} calls;
static int held;           /* Resources of the driver, and blocks of host memory. */
static int calls_to_go;    /* The call that brings this to zero fails, */
static int failure;        /* with this result. */
static const char* hidden; /* A library or a symbol that seems to be missing. */
static int architecture;   /* If set, the device seems to have it. */
static uintptr_t stream_of_launch;
static char cubins[100]; /* Those of the stand-in for ptxas that the object tried to load. */

static inline void ClearCalls(void) { memset(&calls, 0, sizeof calls); }
static inline void FailCall(int number, int result) { calls_to_go = number, failure = result; }
static int Fails(void) { return calls_to_go > 0 && --calls_to_go == 0; }

void* __real_dlopen(const char* file, int mode);
void* __real_dlsym(void* library, const char* name);
void* __real_calloc(size_t count, size_t bytes);
void __real_free(void* memory);

/* The driver's arguments are all integers or pointers, and there are at most eleven. */
typedef uintptr_t Word;
typedef int (*Call)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

static int Forward(const char* name, const Word* w) {
  const Call call = (Call)__real_dlsym(__real_dlopen("libcuda.so.1", RTLD_NOW), name);
  EXPECT(call != NULL);
  return call(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
}

/* A call of the test's own. */
#define DRIVER(name, ...) EXPECT(Forward(#name, (const Word[11]){__VA_ARGS__}) == 0)

static int Watch(const char* name, int change, const Word* w) {
  if (change >= 0 && Fails()) return failure;
  if (strcmp(name, "cuModuleLoadData") == 0 && strncmp((const char*)w[1], "cubin", 5) == 0) {
    strcat(cubins, (const char*)w[1] + 5);
    return kNoBinary;
  }
  const int result = Forward(name, w);
  if (result == 0) held += change;
  if (strcmp(name, "cuGraphLaunch") == 0) stream_of_launch = w[1];
  if (strcmp(name, "cuLaunchKernel") == 0) stream_of_launch = w[8];
  if (strcmp(name, "cuDeviceGetAttribute") == 0 && architecture != 0) {
    *(int*)w[0] = (int)w[1] == 75 ? architecture / 10 : architecture % 10;
  }
  return result;
}

#define SPY(name, change)                                                                       \
  static int Spy_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, \
                        Word j, Word k) {                                                       \
    ++calls.name;                                                                               \
    return Watch(#name, change, (const Word[]){a, b, c, d, e, f, g, h, i, j, k});               \
  }
CALLS(SPY)

static int IsHidden(const char* name) { return hidden != NULL && strcmp(name, hidden) == 0; }

void* __wrap_dlopen(const char* file, int mode) {
  return IsHidden(file) ? NULL : __real_dlopen(file, mode);
}

void* __wrap_dlsym(void* library, const char* symbol) {
  if (IsHidden(symbol)) return NULL;
#define CHOOSE(name, change) \
  if (strcmp(symbol, #name) == 0) return (void*)Spy_##name;
  CALLS(CHOOSE)
  return __real_dlsym(library, symbol);
}

void* __wrap_calloc(size_t count, size_t bytes) {
  if (count > 0 && failure == kOutOfMemory && Fails()) return NULL;
  void* memory = __real_calloc(count, bytes);
  held += memory != NULL;
  return memory;
}

void __wrap_free(void* memory) {
  held -= memory != NULL;
  __real_free(memory);
}
