#include "tests/gpu_simulator/machine/launch.h"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <numeric>
#include <utility>

#include "tests/gpu_simulator/machine/warp.h"

namespace graphcc::simulator {
namespace {

// The caller's thread may flush subnormals, and a kernel changes the rounding.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

class Grid {
 public:
  Grid(const Kernel& kernel, const Launch& launch, GlobalMemory& memory, std::mt19937_64& random)
      : launch_(launch),
        random_(random),
        warp_count_((Volume(launch.block) + kWarpSize - 1) / kWarpSize),
        block_{kernel, memory, SharedMemory(kernel, launch.dynamic_shared_bytes, warp_count_),
               launch.parameters, kernel.constants} {
    for (int axis = 0; axis < 3; ++axis) {
      block_.constants[kBlockSizeRow + axis].fill(launch.block[axis]);
      block_.constants[kGridSizeRow + axis].fill(launch.grid[axis]);
    }
    for (const auto& [offset, row] : kernel.parameter_words) {
      uint32_t word;
      std::memcpy(&word, &launch.parameters[offset], sizeof word);
      block_.constants[row].fill(word);
    }
    warps_.reserve(warp_count_);
    for (int i = 0; i < warp_count_; ++i) {
      order_.push_back(&warps_.emplace_back(block_, i, launch.block));
    }
  }

  void Run() {
    std::vector<uint64_t> blocks(Volume(launch_.grid));
    std::iota(blocks.begin(), blocks.end(), 0);
    std::ranges::shuffle(blocks, random_);
    for (const uint64_t index : blocks) {
      try {
        RunBlock(index);
      } catch (const Fault& fault) {
        const syntax::Statement& statement = *running_->instruction().statement;
        throw Error{fault.result,
                    Concat(fault.message, "\n  in kernel ", block_.kernel.source->name, ", block ",
                           index, ", thread ", running_->index() * kWarpSize + fault.lane,
                           "\n  at line ", statement.line, " of the PTX: ", statement.text)};
      }
    }
  }

 private:
  void RunBlock(uint64_t index) {
    for (int axis = 0; axis < 3; ++axis) {
      block_.constants[kBlockIndexRow + axis].fill(index % launch_.grid[axis]);
      index /= launch_.grid[axis];
    }
    block_.shared.StartBlock();
    for (Warp& warp : warps_) warp.Start();
    do {
      std::ranges::shuffle(order_, random_);
      for (Warp* warp : order_) {
        running_ = warp;
        warp->Run();
      }
    } while (PassBarrier());
  }

  // False once all threads have exited.
  bool PassBarrier() {
    const auto waiting = std::ranges::find_if(warps_, &Warp::alive);
    if (waiting == warps_.end()) return false;
    running_ = &*waiting;
    for (const Warp& warp : warps_) {
      if (warp.is_whole() && &warp.instruction() == &waiting->instruction()) continue;
      const std::string where =
          warp.is_whole() ? Concat("wait at line ", warp.instruction().statement->line) : "exited";
      throw Fault{FirstOf(waiting->alive()),
                  Concat("divergent barrier: threads of warp ", warp.index(), " ", where)};
    }
    block_.shared.SynchronizeBlock();
    block_.last_votes = std::exchange(block_.votes, 0);
    return true;
  }

  const Launch& launch_;
  std::mt19937_64& random_;
  int warp_count_;
  Block block_;
  std::vector<Warp> warps_;
  std::vector<Warp*> order_;
  Warp* running_ = nullptr;
};

}  // namespace

void Run(const Kernel& kernel, const Launch& launch, GlobalMemory& memory,
         std::mt19937_64& random) {
  const DefaultFloatEnvironment environment;
  Grid(kernel, launch, memory, random).Run();
}

}  // namespace graphcc::simulator
