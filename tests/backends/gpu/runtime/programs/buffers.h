/* The test's own use of the device. */

#pragma once

#include "spy.h"

static inline Word CurrentContext(void) {
  Word context;
  DRIVER(cuCtxGetCurrent, (Word)&context);
  return context;
}

static inline void UsePrimaryContext(void) {
  Word context;
  DRIVER(cuInit, 0);
  DRIVER(cuDevicePrimaryCtxRetain, (Word)&context, 0);
  DRIVER(cuCtxPushCurrent_v2, context);
}

static inline void* NewStream(void) {
  enum { kNonBlocking = 1 };
  void* stream;
  DRIVER(cuStreamCreate, (Word)&stream, kNonBlocking);
  return stream;
}

/* `count` floats of one value. */
static inline float* NewFloats(size_t count, float value) {
  float host[count];
  for (size_t i = 0; i < count; ++i) host[i] = value;
  float* device;
  DRIVER(cuMemAlloc_v2, (Word)&device, sizeof host);
  DRIVER(cuMemcpyHtoDAsync_v2, (Word)device, (Word)host, sizeof host, 0);
  DRIVER(cuStreamSynchronize, 0);
  return device;
}

/* It does not wait for a stream from NewStream. */
static inline float FloatAt(const float* device) {
  float value;
  DRIVER(cuMemcpyDtoHAsync_v2, (Word)&value, (Word)device, sizeof value, 0);
  DRIVER(cuStreamSynchronize, 0);
  return value;
}
