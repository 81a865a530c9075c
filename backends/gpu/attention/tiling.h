// How the threads of a block divide a tile of attention's queries, keys and features.

#pragma once

#include <cstdint>

#include "backends/gpu/attention/attention.h"
#include "backends/gpu/target.h"

namespace graphcc::gpu {

// Every tile of keys is a multiple of this.
inline constexpr int64_t kKeyMultiple = 16;

struct AttentionTiling {
  int64_t queries() const { return threads / sharers * rows; }

  mlir::Type element;  // Of the tiles in shared memory.
  bool has_tensor_cores = false;
  int64_t threads = 0;
  int64_t sharers = 0;  // So many neighbouring threads divide the keys and features of a query.
  int64_t rows = 0;     // The queries in which one thread has a share.
  int64_t run = 0;      // So many of a thread's features are neighbours.
  int64_t keys = 0;
  // Filled up with zeros. The pitch of a tile adds what keeps its rows in different banks.
  int64_t key_size = 0;
  int64_t value_size = 0;
  int64_t key_pitch = 0;
  int64_t value_pitch = 0;
  int64_t weight_pitch = 0;  // Tensor cores keep the weights in registers.
};

bool SuitsOneKernel(const Attention& attention);

AttentionTiling ChooseTiling(const Attention& attention, const Target& target);

}  // namespace graphcc::gpu
