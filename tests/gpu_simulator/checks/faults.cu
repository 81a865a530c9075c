// Kernels for reports_test.py. Each is correct when `bad` is 0, and has one fault when it is 1.

#include "prelude.cuh"

#define CASE(name) KERNEL name(volatile int* data, int bad)

SHARED __attribute__((aligned(16))) volatile int tile[64];
SHARED volatile int beside[64];

DEVICE inline void Fill() {
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
}

CASE(global_overrun) { data[threadIdx.x + bad] = 1; }
CASE(global_underrun) { data[threadIdx.x] = data[int(threadIdx.x) - bad]; }
CASE(misaligned) { reinterpret_cast<volatile long*>(data + bad)[threadIdx.x / 4] = 0; }

CASE(shared_overrun) {
  tile[threadIdx.x + bad] = 0;
  beside[threadIdx.x] = 0;
}

CASE(local_overrun) {
  volatile int local[4] = {};
  data[threadIdx.x] = local[threadIdx.x % 4 + bad];
}

// Another block has written it.
CASE(unwritten) {
  if (!bad || blockIdx.x != 1 || threadIdx.x != 9) tile[threadIdx.x] = 0;
  __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x];
}

CASE(write_then_read) {
  Fill();
  tile[threadIdx.x] = 1;
  if (!bad) __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x];
}

CASE(read_then_write) {
  Fill();
  data[threadIdx.x] = tile[threadIdx.x ^ 1];
  if (!bad) __nvvm_bar_warp_sync(kAll);
  tile[threadIdx.x] = -1;
}

CASE(half_warp_barriers) {
  tile[threadIdx.x] = 1;
  __nvvm_bar_warp_sync(0xffffU << (threadIdx.x & 16));
  data[threadIdx.x] = tile[threadIdx.x ^ (8 << bad)];
}

CASE(shuffle_is_no_barrier) {
  tile[threadIdx.x] = 1;
  data[threadIdx.x] = __nvvm_shfl_sync_bfly_i32(kAll, threadIdx.x, 1, 31);
  data[threadIdx.x] = tile[threadIdx.x ^ bad];
}

CASE(different_values) { tile[0] = bad * threadIdx.x; }

CASE(neighbouring_bytes) {
  Fill();
  reinterpret_cast<volatile char*>(tile)[threadIdx.x] = 1;
  if (bad) data[threadIdx.x] = tile[threadIdx.x / 4];
}

CASE(atomic_then_read) {
  Fill();
  __nvvm_atom_add_gen_i(const_cast<int*>(tile), 1);
  if (!bad) __syncthreads();
  data[threadIdx.x] = tile[0];
}

CASE(wrong_group) {
  if (threadIdx.x >= 16) return;
  const int i = 4 * threadIdx.x;
  StartCopy(const_cast<int*>(&tile[i]), const_cast<int*>(&data[i]));
  CommitCopies();
  if (!bad) CommitCopies();
  WaitForAllBut<1>();
  data[i] = tile[i];
}

CASE(barrier_in_a_branch) {
  if (threadIdx.x < 64 - 16 * bad) __syncthreads();
  data[threadIdx.x] = 0;
}

CASE(two_barriers) {
  if (threadIdx.x < 64 - 32 * bad) {
    asm volatile("bar.sync 0; // one");
  } else {
    asm volatile("bar.sync 0; // another");
  }
}

CASE(shuffle_against_barrier) {
  if (threadIdx.x < 16) data[0] = __nvvm_shfl_sync_bfly_i32(bad ? kAll : 0xffff, 1, 1, 31);
  __syncthreads();
}

CASE(trapping) {
  if (bad && threadIdx.x == 37) __builtin_trap();
}

// Not a fault: it shows the order in which warps and blocks ran.
KERNEL arrivals(int* order) {
  if (threadIdx.x % 32 != 0) return;
  order[1 + __nvvm_atom_add_gen_i(order, 1)] = 100 * blockIdx.x + threadIdx.x / 32;
}
