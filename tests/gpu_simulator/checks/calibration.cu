// Correct kernels, whose answers calibration_test.py knows.

#include "prelude.cuh"

KERNEL coordinates(int* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
            z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] = 10000 * z + 100 * y + x;
}

// Each lane leaves the loop at its own time, and they meet again for the shuffle.
KERNEL collatz(int* steps, int* neighbours) {
  int count = 0;
  for (unsigned long n = threadIdx.x + 1; n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  steps[threadIdx.x] = count;
  neighbours[threadIdx.x] = __nvvm_shfl_sync_bfly_i32(kAll, count, 1, 31);
}

DEVICE const short kPrimes[] = {2, 3, 5, 7, 11, 13, 17, -19};

DEVICE __attribute__((noinline)) int Swap(int* place, int value) {
  if (value == 5) return -1;
  const int old = *place;
  *place = value;
  return old;
}

// One function gets pointers to local, shared and global memory.
KERNEL calls(int* out) {
  SHARED int shared[32];
  int local[8];
  const int i = threadIdx.x;
  for (int j = 0; j < 8; ++j) local[j] = kPrimes[(i + j) % 8];
  shared[i] = 100;
  const int first = Swap(&local[i % 3], i), second = Swap(&shared[i], i);
  Swap(&out[i], first + second + 1000 * (local[i % 3] + shared[i]));
}

KERNEL transpose(const float* in, float* out, int rows, int columns) {
  SHARED float tile[16][17];
  const int x = threadIdx.x, y = threadIdx.y, top = 16 * blockIdx.y, left = 16 * blockIdx.x;
  if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

KERNEL sum(const float* in, float* total, int count) {
  extern SHARED float partial[];
  float value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    value += in[i];
  }
  partial[threadIdx.x] = value;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    half >= 32 ? __syncthreads() : __nvvm_bar_warp_sync(kAll);
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) __nvvm_atom_add_gen_f(total, partial[0]);
}

KERNEL histogram(const unsigned char* in, int* counts, long long* largest) {
  SHARED int bins[16];
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  __syncthreads();
  __nvvm_atom_add_gen_i(&bins[value % 16], 1);
  __syncthreads();
  if (threadIdx.x < 16) __nvvm_atom_add_gen_i(&counts[threadIdx.x], bins[threadIdx.x]);
  for (long long seen = -1; seen < value;) seen = __nvvm_atom_cas_gen_ll(largest, seen, value);
}

// The shuffles work in segments of eight lanes.
KERNEL collectives(const int* in, int (*out)[64]) {
  const int i = threadIdx.x, value = in[i], segments = (32 - 8) << 8;
  out[0][i] = __nvvm_shfl_sync_up_i32(kAll, value, 3, segments);
  out[1][i] = __nvvm_shfl_sync_down_i32(kAll, value, 3, segments | 31);
  out[2][i] = __nvvm_shfl_sync_idx_i32(kAll, value, 13, segments | 31);
  out[3][i] = __nvvm_vote_ballot_sync(kAll, value > 0);
  out[4][i] = __nvvm_redux_sync_min(value, kAll);
  out[5][i] = i % 2 == 0 ? __nvvm_redux_sync_add(value, 0x55555555) : 0;
  out[6][i] = __nvvm_bar0_popc(value > 0);
  out[7][i] = __nvvm_bar0_and(i != 40) + 2 * __nvvm_bar0_or(i == 40) + 4 * __nvvm_bar0_and(i < 64);
  out[8][i] = __nvvm_vote_all_sync(kAll, i != 40) + 2 * __nvvm_vote_any_sync(kAll, i == 40);
}

// Reverses each row of 256, with the next one in flight. Every fourth element is left out.
KERNEL pipeline(const int (*in)[256], int (*out)[256], int rows) {
  SHARED __attribute__((aligned(16))) int stages[2][256];
  const int i = 4 * threadIdx.x;
  for (int row = -1; row < rows; ++row) {
    if (row + 1 < rows) StartCopy(&stages[(row + 1) % 2][i], &in[row + 1][i], 12);
    CommitCopies();
    WaitForAllBut<1>();
    __syncthreads();
    for (int j = i; j < i + 4 && row >= 0; ++j) out[row][j] = stages[row % 2][255 - j];
    __syncthreads();
  }
}

template <typename T, int kCount>
DEVICE void Stage(T (&shared)[kCount], const T* in) {
  for (int i = threadIdx.x; i < kCount; i += 32) shared[i] = in[i];
  __nvvm_bar_warp_sync(kAll);
}

DEVICE inline float& Accumulator(float* c, int i) {
  return c[(threadIdx.x / 4 + i / 2 * 8) * 8 + threadIdx.x % 4 * 2 + i % 2];
}

#define MULTIPLY(shape_and_types)                                                   \
  asm volatile("mma.sync.aligned." shape_and_types                                  \
               ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+f"(Accumulator(c, 0)), "+f"(Accumulator(c, 1)),                  \
                 "+f"(Accumulator(c, 2)), "+f"(Accumulator(c, 3))                   \
               : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]))

// c[16][8] += a[16][16] b[16][8], where ldmatrix alone arranges the operands.
KERNEL product_16(const short* a, const short* b, float* c, int is_bf16) {
  SHARED __attribute__((aligned(16))) short left[16 * 16], right[16 * 8];
  Stage(left, a);
  Stage(right, b);
  unsigned x[4], y[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
               : "r"(SharedAddress(&left[threadIdx.x % 16 * 16 + threadIdx.x / 16 * 8]))
               : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(y[0]), "=r"(y[1])
               : "r"(SharedAddress(&right[threadIdx.x % 16 * 8]))
               : "memory");
  if (is_bf16) {
    MULTIPLY("m16n8k16.row.col.f32.bf16.bf16");
  } else {
    MULTIPLY("m16n8k16.row.col.f32.f16.f16");
  }
}

// c[16][8] += a[16][8] b[8][8]
KERNEL product_tf32(const unsigned (*a)[8], const unsigned (*b)[8], float* c) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
  const unsigned x[] = {a[group][place], a[group + 8][place], a[group][place + 4],
                        a[group + 8][place + 4]};
  const unsigned y[] = {b[place][group], b[place + 4][group]};
  MULTIPLY("m16n8k8.row.col.f32.tf32.tf32");
}
