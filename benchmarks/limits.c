/* Loops that run at a core's limits: of multiply-adds, and of reading memory. */

#include <stddef.h>

#if defined(__AVX512F__)
enum { kLanes = 16, kChains = 24 };
#elif defined(__AVX__)
enum { kLanes = 8, kChains = 12 };
#elif defined(__aarch64__)
enum { kLanes = 4, kChains = 24 };
#else
enum { kLanes = 4, kChains = 12 };
#endif
enum { kStreams = 4 }; /* One stream of reads does not keep the prefetchers busy. */

typedef float Vector __attribute__((vector_size(kLanes * sizeof(float)), aligned(sizeof(float))));

static void Keep(Vector value) {
  volatile Vector kept = value;
  (void)kept;
}

/* Returns the number of floating-point operations done. */
double MultiplyAdd(size_t rounds) {
  volatile Vector opaque = {1e-3F};
  const Vector factor = opaque;
  Vector sums[kChains];
  for (int chain = 0; chain < kChains; ++chain) sums[chain] = opaque;
  for (size_t round = 0; round < rounds; ++round) {
#pragma unroll
    for (int chain = 0; chain < kChains; ++chain) sums[chain] = sums[chain] * factor + factor;
  }
  for (int chain = 0; chain < kChains; ++chain) Keep(sums[chain]);
  return 2.0 * kLanes * kChains * (double)rounds;
}

/* Returns the number of bytes read. */
double Read(const volatile Vector* data, size_t bytes, size_t passes) {
  const size_t length = bytes / sizeof(Vector) / kStreams;
  Vector sums[kStreams] = {{0}};
  for (size_t pass = 0; pass < passes; ++pass) {
    for (size_t i = 0; i < length; ++i) {
#pragma unroll
      for (int stream = 0; stream < kStreams; ++stream) sums[stream] += data[stream * length + i];
    }
  }
  for (int stream = 0; stream < kStreams; ++stream) Keep(sums[stream]);
  return (double)(passes * length * kStreams * sizeof(Vector));
}
