#pragma once

#include <string>
#include <vector>

#include "backends/gpu/program.h"
#include "backends/gpu/runtime/tables.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::gpu {

// The rows of a tables::Program.
struct HostPlan {
  void AddImage(int architecture, bool is_ptx, llvm::StringRef code);

  std::string bytes;
  std::vector<tables::Image> images;
  std::vector<tables::Kernel> kernels;
  std::vector<tables::Address> arguments;
  std::vector<tables::Launch> launches;
  std::vector<tables::Range> graphs;
  std::vector<tables::Step> steps;
  std::vector<tables::Range> blocks;
  std::vector<tables::Entry> entries;
};

// Of HostPlan::bytes in memory.
inline constexpr int64_t kImageAlignment = 64;

// Where the runtime keeps each argument and each result of the main function.
struct PortAddresses {
  uint32_t first_input;  // A buffer.
  std::vector<tables::Address> inputs;
  std::vector<tables::Address> outputs;
};

// Adds one entry to `plan`.
llvm::Error PlanHost(const Steps& steps, const PortAddresses& ports, HostPlan& plan);

}  // namespace graphcc::gpu
