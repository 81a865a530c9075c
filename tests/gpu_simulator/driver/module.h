// A loaded module, and the launches of its kernels.

#pragma once

#include <list>
#include <string>

#include "tests/gpu_simulator/instructions/builder.h"
#include "tests/gpu_simulator/machine/global_memory.h"
#include "tests/gpu_simulator/machine/launch.h"

namespace graphcc::simulator {

// The device has the limits of an A100.
inline constexpr int kArchitecture = 80;
inline constexpr int kMostThreads = 1024;
inline constexpr int kDefaultSharedBytes = 48 << 10;
inline constexpr int kMostSharedBytes = 163 << 10;

class Function {
 public:
  explicit Function(Kernel kernel);

  const Kernel& kernel() const { return kernel_; }
  void AllowDynamicSharedBytes(int bytes);

  // Checks the limits, and copies the parameters.
  Launch Prepare(const Extent& grid, const Extent& block, uint32_t shared_bytes,
                 void* const* parameters) const;

 private:
  Kernel kernel_;
  int64_t static_shared_bytes_ = 0;
  int64_t most_dynamic_shared_bytes_;
};

class Module {
 public:
  Module(const char* image, GlobalMemory& memory);
  Module(const Module&) = delete;

  Function& Find(std::string_view name);
  bool Owns(const Function* function) const;
  void FreeGlobals(GlobalMemory& memory);

 private:
  std::string text_;
  syntax::Module syntax_;
  Globals globals_;
  std::list<Function> functions_;
};

}  // namespace graphcc::simulator
