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
};

// Of HostPlan::bytes in memory.
inline constexpr int64_t kImageAlignment = 64;

// Where the runtime keeps each argument and each result of the main function.
struct PortAddresses {
  std::vector<tables::Address> inputs;
  std::vector<tables::Address> outputs;
};

llvm::Expected<HostPlan> PlanHost(const Steps& steps, const PortAddresses& ports);

}  // namespace graphcc::gpu
