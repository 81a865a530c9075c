// The generated C interface: what an object exports, and the header that declares it.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/frontends/model.h"

namespace graphcc {

struct Interface {
  std::string name;    // The prefix of every symbol.
  std::string target;  // For people to read.
  Signature signature;
  std::vector<bool> input_is_read;
  bool has_instances = true;  // Without them the object needs no operating system.
  int64_t weight_bytes = 0;
  int64_t workspace_bytes = 0;
  int64_t scratch_bytes = 0;  // What each further thread adds to the workspace.
  bool is_parallel = false;   // Whether any kernel can use more than one thread.
  int64_t stack_bytes = 0;
};

}  // namespace graphcc
