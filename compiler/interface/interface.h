// The generated C interface: what an object exports, and the header that declares it.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/runtime/weights/header.h"
#include "compiler/frontends/model.h"
#include "hlo/analysis/kernel_calls.h"

namespace graphcc {

// The one block of memory that holds what a model keeps from call to call.
struct StateLayout {
  struct Variable {
    int64_t offset;
    int64_t bytes;
    std::optional<int64_t> weight_offset;  // Of its initial value, unless that is all zeros.
  };

  std::vector<Variable> variables;
  int64_t bytes = 0;  // A multiple of the alignment. Zero for a model without state.
};

enum class Backend : uint8_t { kCpu, kCuda };

// One function of an object.
struct Entry {
  std::string name;  // Empty for an only entry, unless the user named it.
  Signature signature;
  std::vector<bool> input_is_read;
  std::vector<StateLayout::Variable> variables;  // Those of the object's state that it uses.
  int64_t workspace_bytes = 0;
  int64_t stack_bytes = 0;
};

struct ExternalWeights {
  std::string file_name;  // Without a folder.
  runtime::WeightsHeader header;
};

// Sizes are enough for every entry.
struct Interface {
  bool HasReset() const { return state.bytes > 0 || op_states > 0; }
  // Only an instance can drive a GPU, or free the state of a custom op.
  bool HasExecute() const { return backend == Backend::kCpu && op_states == 0; }

  std::string name;    // The prefix of every symbol.
  std::string target;  // For people to read.
  std::vector<Entry> entries;
  bool has_instances = true;  // Without them the object needs no operating system.
  int64_t weight_bytes = 0;
  std::optional<ExternalWeights> external_weights;
  int64_t workspace_bytes = 0;
  int64_t scratch_bytes = 0;  // What each further thread adds to the workspace.
  bool is_parallel = false;   // Whether any kernel can use more than one thread.
  int64_t stack_bytes = 0;
  StateLayout state;
  Backend backend = Backend::kCpu;
  std::vector<int> cubins;  // The architectures, such as 90, that have machine code beside the PTX.
  std::map<int64_t, hlo::KernelCall> kernel_calls;  // Of custom ops, by number.
  int64_t op_states = 0;
};

}  // namespace graphcc
