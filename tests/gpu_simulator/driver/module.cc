#include "tests/gpu_simulator/driver/module.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tests/gpu_simulator/instructions/program.h"

namespace graphcc::simulator {
namespace {

constexpr uint64_t kMostParameterBytes = 32764;

bool IsWithin(const Extent& extent, const Extent& most) {
  return Volume(extent) != 0 && std::ranges::equal(extent, most, std::less_equal());
}

uint64_t AllocateGlobal(const syntax::Variable& variable, GlobalMemory& memory) {
  const uint64_t bytes = std::max<uint64_t>(variable.bytes(), 1), address = memory.Allocate(bytes);
  uint8_t* place = memory.Find(address, bytes);
  std::memset(place, 0, bytes);
  for (const uint64_t value : variable.initial_values) {
    std::memcpy(place, &value, variable.type.bytes);
    place += variable.type.bytes;
  }
  return address;
}

uint64_t ParameterBytes(const Kernel& kernel) {
  return kernel.parameters.empty() ? 0 : kernel.parameters.back().end();
}

}  // namespace

Function::Function(Kernel kernel) : kernel_(std::move(kernel)) {
  for (const Region& variable : kernel_.shared_variables) static_shared_bytes_ += variable.bytes;
  most_dynamic_shared_bytes_ = kDefaultSharedBytes - static_shared_bytes_;
  if (most_dynamic_shared_bytes_ < 0 || ParameterBytes(kernel_) > kMostParameterBytes) {
    throw Error{Result::kInvalidPtx,
                Concat("kernel ", kernel_.source->name, " is too large: ", static_shared_bytes_,
                       " bytes of shared memory, and ", ParameterBytes(kernel_), " of parameters")};
  }
}

void Function::AllowDynamicSharedBytes(int bytes) {
  Require(bytes >= 0 && bytes + static_shared_bytes_ <= kMostSharedBytes, Result::kInvalidValue);
  most_dynamic_shared_bytes_ = bytes;
}

Launch Function::Prepare(const Extent& grid, const Extent& block, uint32_t shared_bytes,
                         void* const* parameters) const {
  const syntax::Function& source = *kernel_.source;
  const auto require = [&](bool condition, std::string_view reason) {
    if (condition) return;
    throw Error{Result::kInvalidValue, Concat("cannot launch ", source.name, ": ", reason)};
  };
  require(IsWithin(grid, {0x7fffffff, 65535, 65535}), "the grid is empty or too large");
  require(IsWithin(block, {1024, 1024, 64}) && Volume(block) <= kMostThreads,
          "the block is empty or too large");
  require(Volume(block) <= Volume(source.most_threads.value_or(block)),
          "the block exceeds .maxntid");
  require(block == source.required_threads.value_or(block), "the block differs from .reqntid");
  require(shared_bytes <= most_dynamic_shared_bytes_, "too much dynamic shared memory");
  require(parameters != nullptr || kernel_.parameters.empty(), "the parameters are missing");
  Launch launch = {grid, block, shared_bytes, std::vector<uint8_t>(ParameterBytes(kernel_))};
  for (const Region& parameter : kernel_.parameters) {
    std::memcpy(&launch.parameters[parameter.start], *parameters++, parameter.bytes);
  }
  return launch;
}

Module::Module(const char* image, GlobalMemory& memory) : text_(image) {
  Require(!text_.starts_with("\177ELF"), Result::kNoBinaryForGpu);
  syntax_ = syntax::Parse(text_);
  if (syntax_.target > kArchitecture) {
    throw Error{Result::kInvalidPtx, Concat("the PTX is for sm_", syntax_.target,
                                            ", but the device is sm_", kArchitecture)};
  }
  for (const syntax::Variable& variable : syntax_.variables) {
    if (variable.space == Space::kGlobal)
      globals_[variable.name] = AllocateGlobal(variable, memory);
  }
  for (const syntax::Function& function : syntax_.functions) {
    if (function.is_entry) functions_.emplace_back(DecodeKernel(syntax_, globals_, function));
  }
}

Function& Module::Find(std::string_view name) {
  for (Function& function : functions_) {
    if (function.kernel().source->name == name) return function;
  }
  throw Error{Result::kNotFound};
}

bool Module::Owns(const Function* function) const {
  return std::ranges::any_of(functions_, [&](const Function& own) { return &own == function; });
}

void Module::FreeGlobals(GlobalMemory& memory) {
  for (const auto& [name, address] : globals_) memory.Free(address);
}

}  // namespace graphcc::simulator
