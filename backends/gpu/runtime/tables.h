// A model as the compiler hands it to the runtime: constant tables whose rows name each other by
// index. A row has no pointers and no padding, so the compiler copies its bytes into the object.

#pragma once

#include <stdint.h>

#include "backends/common/runtime/kernel_host.h"

namespace graphcc::gpu::tables {

// The inputs and then the outputs of each entry follow these.
enum Buffer : uint8_t { kWorkspace, kWeights, kState, kFirstInput };

struct Address {
  uint64_t buffer;
  uint64_t offset;
};

// Consecutive rows of another table.
struct Range {
  uint32_t first;
  uint32_t count;
};

// The code of all kernels.
struct Image {
  uint32_t architecture;  // 86 for sm_86.
  uint32_t is_ptx;
  uint64_t offset;  // In the bytes.
};

struct Kernel {
  uint32_t name;  // An offset in the bytes.
  uint32_t blocks;
  uint32_t threads;
  uint32_t shared_bytes;
};

struct Launch {
  uint32_t kernel;
  uint32_t phase;
  Range arguments;
};

struct Step {
  enum Kind : uint32_t {
    kLaunch,  // The launch `index`.
    kGraph,   // The graph `index`.
    kRepeat,  // The block `index`, `count` times.
    kWhile,   // The block `index`, while the byte at `condition` is not zero.
    kChoose,  // Of `count` blocks from `index` on, that which the i32 at `condition` names.
    kCall,    // The launch `index`, whose kernel is one of the callers.
  };

  Kind kind;
  uint32_t index;
  uint64_t count;
  Address condition;
};

struct Entry {
  uint32_t block;
  uint32_t first_input;  // A buffer.
  uint32_t reads_back;   // Whether a call waits for the stream, to read a predicate or an index.
};

// A part of the state that does not start as zeros.
struct InitialValue {
  uint64_t state_offset;
  uint64_t weight_offset;
  uint64_t bytes;
};

template <typename Row>
struct Table {
  const Row* begin() const { return rows; }
  const Row* end() const { return rows + size; }
  const Row& operator[](uint64_t i) const { return rows[i]; }
  Table operator[](Range range) const { return {rows + range.first, range.count}; }

  const Row* rows;
  uint64_t size;
};

struct Program {
  Table<char> bytes;
  Table<Image> images;  // The best first.
  Table<Kernel> kernels;
  Table<Address> arguments;
  Table<Launch> launches;
  Table<Range> graphs;  // Of launches.
  Table<Step> steps;
  Table<Range> blocks;  // Of steps.
  Table<Entry> entries;
  Table<InitialValue> initial_values;
  Table<runtime::KernelCaller> callers;  // Of the kernels of custom ops.
  uint64_t op_states;
  uint64_t buffer_count;
  uint64_t weight_bytes;
  uint64_t workspace_bytes;
  uint64_t state_bytes;
};

}  // namespace graphcc::gpu::tables
