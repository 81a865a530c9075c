// Turns a program's steps into the tables that the runtime walks. Launching a CUDA graph costs the
// host about as much as launching one kernel, so straight lines are made as long as they can be:
//
//   a; repeat 3 { b; c }; while (test; p) { d }
// becomes
//   graph [a b c b c b c test]; while (p) { graph [d test] }
//
// A long counted loop is unrolled only in part, since each node takes time to build and to update.

#include "backends/gpu/host_plan.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "backends/gpu/target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Place;

constexpr int64_t kMaxUnrolledLaunches = 128;

// What `launch` asks for that no GPU grants, or nothing.
std::string FindExcess(const Launch& launch) {
  const std::tuple<int64_t, int64_t, const char*> needs[] = {
      {std::ssize(launch.arguments), kMaxPointers, "tensors"},
      {launch.kernel.blocks, kMaxBlocks, "blocks of threads"},
      {launch.kernel.shared_bytes, kMaxSharedBytes, "bytes of shared memory"}};
  for (const auto& [needed, limit, what] : needs) {
    if (needed <= limit) continue;
    return llvm::formatv("one GPU kernel, {0}, would need {1} {2}, but a kernel can have only {3}",
                         launch.kernel.name, needed, what, limit);
  }
  return "";
}

template <typename Row>
tables::Range Append(std::vector<Row>& table, const std::vector<Row>& rows) {
  const auto first = static_cast<uint32_t>(table.size());
  llvm::append_range(table, rows);
  return {first, static_cast<uint32_t>(rows.size())};
}

// A block that is being written: its steps, and the launches after them.
struct Block {
  std::vector<tables::Step> steps;
  std::vector<tables::Launch> line;
};

class HostPlanner {
 public:
  HostPlanner(const PortAddresses& ports, HostPlan& plan) : ports_(ports), plan_(plan) {}

  llvm::Error Plan(const Steps& steps) && {
    const size_t earlier_steps = plan_.steps.size();
    const uint32_t block = Store({Lower(steps)});
    if (!excess_.empty()) return llvm::createStringError(excess_);
    const bool reads_back =
        llvm::any_of(llvm::drop_begin(plan_.steps, earlier_steps), [](const tables::Step& step) {
          return step.kind == tables::Step::kWhile || step.kind == tables::Step::kChoose;
        });
    plan_.entries.push_back({block, ports_.first_input, reads_back});
    return llvm::Error::success();
  }

 private:
  tables::Address AddressOf(const Place& place) const {
    const auto advance = [&](tables::Address base) {
      return tables::Address{base.buffer, base.offset + place.offset};
    };
    switch (place.base) {
      case Place::Base::kInput:
        return advance(ports_.inputs[place.index]);
      case Place::Base::kOutput:
        return advance(ports_.outputs[place.index]);
      case Place::Base::kWorkspace:
        return advance({tables::kWorkspace, 0});
      case Place::Base::kWeights:
        return advance({tables::kWeights, 0});
    }
    llvm_unreachable("every base is handled");
  }

  uint32_t IndexOf(const KernelFunction& kernel) {
    const auto [entry, is_new] = kernels_.try_emplace(kernel.name, plan_.kernels.size());
    if (is_new) {
      plan_.kernels.push_back({.name = static_cast<uint32_t>(plan_.bytes.size()),
                               .blocks = static_cast<uint32_t>(kernel.blocks),
                               .threads = static_cast<uint32_t>(kernel.threads),
                               .shared_bytes = static_cast<uint32_t>(kernel.shared_bytes)});
      plan_.bytes += kernel.name + '\0';
    }
    return entry->second;
  }

  void EndLine(Block& block) {
    const tables::Range launches = Append(plan_.launches, std::exchange(block.line, {}));
    if (launches.count == 0) return;
    if (launches.count == 1) {
      return block.steps.push_back({.kind = tables::Step::kLaunch, .index = launches.first});
    }
    block.steps.push_back(
        {.kind = tables::Step::kGraph, .index = Append(plan_.graphs, {launches}).first});
  }

  // The index of the first.
  uint32_t Store(std::vector<Block> blocks) {
    std::vector<tables::Range> ranges;
    for (Block& block : blocks) {
      EndLine(block);
      ranges.push_back(Append(plan_.steps, block.steps));
    }
    return Append(plan_.blocks, ranges).first;
  }

  void AddControl(Block& block, tables::Step step, std::vector<Block> regions) {
    EndLine(block);
    step.index = Store(std::move(regions));
    block.steps.push_back(step);
  }

  Block Lower(const Steps& steps) {
    Block block;
    Add(block, steps);
    return block;
  }

  void Add(Block& block, const Steps& steps) {
    for (const Step& step : steps) std::visit([&](const auto& typed) { Add(block, typed); }, step);
  }

  tables::Range AddArguments(llvm::ArrayRef<Place> places) {
    std::vector<tables::Address> addresses;
    addresses.reserve(places.size());
    for (const Place& place : places) addresses.push_back(AddressOf(place));
    return Append(plan_.arguments, addresses);
  }

  void Add(Block& block, const HostCall& call) {
    EndLine(block);
    const tables::Launch launch = {static_cast<uint32_t>(call.number), 0,
                                   AddArguments(call.arguments)};
    block.steps.push_back(
        {.kind = tables::Step::kCall, .index = Append(plan_.launches, {launch}).first});
  }

  void Add(Block& block, const Launch& launch) {
    if (excess_.empty()) excess_ = FindExcess(launch);
    const tables::Range arguments = AddArguments(launch.arguments);
    for (int32_t phase = 0; phase < launch.kernel.phases; ++phase) {
      block.line.push_back({IndexOf(launch.kernel), static_cast<uint32_t>(phase), arguments});
    }
  }

  void Add(Block& block, const Loop& loop) {
    if (loop.count) return AddCounted(block, Lower(loop.body), *loop.count);
    Add(block, loop.test);
    Block body = Lower(loop.body);
    Add(body, loop.test);
    AddControl(block, {.kind = tables::Step::kWhile, .condition = AddressOf(loop.predicate)},
               {std::move(body)});
  }

  void Add(Block& block, const Choice& choice) {
    std::vector<Block> branches;
    branches.reserve(choice.branches.size());
    for (const Steps& branch : choice.branches) branches.push_back(Lower(branch));
    AddControl(block,
               {.kind = tables::Step::kChoose,
                .count = choice.branches.size(),
                .condition = AddressOf(choice.index)},
               std::move(branches));
  }

  void AddCounted(Block& block, Block body, int64_t count) {
    const auto repeat = [&](int64_t times, Block repeated) {
      AddControl(block, {.kind = tables::Step::kRepeat, .count = static_cast<uint64_t>(times)},
                 {std::move(repeated)});
    };
    if (!body.steps.empty()) return repeat(count, std::move(body));
    if (body.line.empty()) return;
    const auto unroll = [&](Block& into, int64_t times) {
      for (int64_t i = 0; i < times; ++i) llvm::append_range(into.line, body.line);
    };
    const int64_t factor = std::max<int64_t>(1, kMaxUnrolledLaunches / std::ssize(body.line));
    if (count < 2 * factor) return unroll(block, count);
    unroll(block, count % factor);
    Block unrolled;
    unroll(unrolled, factor);
    repeat(count / factor, std::move(unrolled));
  }

  const PortAddresses& ports_;
  HostPlan& plan_;
  llvm::StringMap<uint32_t> kernels_;
  std::string excess_;  // Of the first launch that has any.
};

}  // namespace

void HostPlan::AddImage(int architecture, bool is_ptx, llvm::StringRef code) {
  bytes.resize(llvm::alignTo(bytes.size(), kImageAlignment));
  images.push_back({static_cast<uint32_t>(architecture), is_ptx, bytes.size()});
  bytes += code;
  bytes += '\0';
}

llvm::Error PlanHost(const Steps& steps, const PortAddresses& ports, HostPlan& plan) {
  return HostPlanner(ports, plan).Plan(steps);
}

}  // namespace graphcc::gpu
