/* Buffers for a model: on the host, or with -DGPU on the device. They are never freed. */

#pragma once

#include "check.h"

#ifdef GPU

#include <dlfcn.h>

#define DRIVER(name, ...)                                                                  \
  EXPECT(((int (*)(size_t, size_t, size_t, size_t))dlsym(dlopen("libcuda.so.1", RTLD_NOW), \
                                                         #name))(__VA_ARGS__) == 0)

static inline void* NewBuffer(const void* content, size_t bytes) {
  size_t context, buffer;
  DRIVER(cuInit, 0, 0, 0, 0);
  DRIVER(cuDevicePrimaryCtxRetain, (size_t)&context, 0, 0, 0);
  DRIVER(cuCtxPushCurrent_v2, context, 0, 0, 0);
  DRIVER(cuMemAlloc_v2, (size_t)&buffer, bytes, 0, 0);
  DRIVER(cuMemcpyHtoDAsync_v2, buffer, (size_t)content, bytes, 0);
  DRIVER(cuStreamSynchronize, 0, 0, 0, 0);
  return (void*)buffer;
}

static inline int Holds(const void* buffer, const void* expected, size_t bytes) {
  void* copy = malloc(bytes);
  DRIVER(cuMemcpyDtoHAsync_v2, (size_t)copy, (size_t)buffer, bytes, 0);
  DRIVER(cuStreamSynchronize, 0, 0, 0, 0);
  return memcmp(copy, expected, bytes) == 0;
}

#else

static inline void* NewBuffer(const void* content, size_t bytes) {
  return memcpy(malloc(bytes), content, bytes);
}

static inline int Holds(const void* buffer, const void* expected, size_t bytes) {
  return memcmp(buffer, expected, bytes) == 0;
}

#endif

/* The first `bytes` of a file, at a multiple of 64, with as much room again after them. */
static inline char* ReadFile(const char* path, size_t bytes) {
  char* content = aligned_alloc(64, (bytes / 32 + 1) * 64);
  FILE* file = fopen(path, "rb");
  EXPECT(file != NULL && fread(content, 1, bytes, file) == bytes && fclose(file) == 0);
  return content;
}
