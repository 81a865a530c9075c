// A launch takes microseconds, and a barrier tens of nanoseconds. So steps that have little work
// share a kernel, in which one block takes them in turn. That includes whole loops, whose state
// then lies in shared memory and whose condition never reaches the host.
//
// A loop over a batch, such as a Cholesky factorisation of f32[4096,16,16], has much work. But if
// no step reads another row of what the loop writes, each row gets a team of its own, which runs
// the whole loop with its own copy of the counter.

#include "backends/gpu/residents.h"

#include <algorithm>
#include <bit>

#include "backends/common/kernel/steps.h"
#include "backends/common/planning/row_temporaries.h"
#include "backends/gpu/count_loops.h"
#include "hlo/analysis/accesses.h"
#include "hlo/ir/dims.h"

namespace graphcc::gpu {
namespace {

using mlir::Operation;
using mlir::Value;

// One block gets through this many elements in the time of a launch.
constexpr int64_t kElementsPerLaunch = 8 << 10;
// Reading a condition back takes as long as this many launches.
constexpr int64_t kLaunchesPerWait = 6;
constexpr size_t kMaxLeaves = 256;
constexpr size_t kMaxStepsInRun = 24;
constexpr int64_t kMaxMirroredBytes = 48 << 10;
constexpr int64_t kMaxTemporaryBytes = 16 << 10;
// Each thread may then have all 255 registers.
constexpr int64_t kMaxTeamSize = 256;

// The values that the threads of a fusion with no hero, a concatenate or an update divide.
mlir::ValueRange WalkedValues(Operation* hero) {
  if (mlir::isa<hlo::ConcatenateOp>(hero)) return hero->getOperands();
  if (mlir::isa<hlo::DynamicUpdateSliceOp>(hero)) return hero->getOperands().slice(1, 1);
  return hero->getResults().take_front();
}

// Nothing if a team cannot do it.
std::optional<int64_t> WorkOf(Operation* leaf) {
  auto fusion = mlir::dyn_cast<hlo::FusionOp>(leaf);
  if (!fusion) return hlo::CountElements(leaf->getResult(0));
  if (fusion.getUnrolled()) return 0;
  Operation* hero = fusion.getHero();
  if (mlir::isa<hlo::ReduceOp>(hero)) return hlo::CountElements(hero->getOperand(0));
  if (mlir::isa<hlo::DotGeneralOp>(hero)) return std::nullopt;
  if (hlo::IsHero(hero) && !mlir::isa<hlo::ConcatenateOp, hlo::DynamicUpdateSliceOp>(hero)) {
    return std::nullopt;
  }
  int64_t work = 0;
  for (const Value value : WalkedValues(hero)) work += hlo::CountElements(value);
  return work;
}

// The copies and fusions in a step, those of row groups among them.
struct Contents {
  static std::optional<Contents> Of(Operation* step) {
    Contents contents;
    const mlir::WalkResult result = step->walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
      if (mlir::isa<hlo::CustomCallOp>(op)) return mlir::WalkResult::interrupt();
      auto fusion = mlir::dyn_cast<hlo::FusionOp>(op);
      if (fusion && fusion.isRowGroup() && !fusion.getUnrolled()) {
        contents.groups.push_back(fusion);
      } else if (fusion || mlir::isa<hlo::CopyOp>(op)) {
        const std::optional<int64_t> work = WorkOf(op);
        if (!work || contents.leaves.size() == kMaxLeaves) return mlir::WalkResult::interrupt();
        contents.leaves.push_back(op);
        contents.work += *work;
        contents.most_work = std::max(contents.most_work, *work);
        return mlir::WalkResult::skip();
      }
      return mlir::WalkResult::advance();
    });
    return result.wasInterrupted() ? std::nullopt : std::optional(contents);
  }

  int64_t TemporaryBytes(int64_t rows) const {
    int64_t bytes = 0;
    for (const hlo::FusionOp group : groups)
      bytes += codegen::PlaceRowTemporaries(group, rows, 1).bytes;
    return bytes;
  }

  std::vector<Operation*> leaves;
  std::vector<hlo::FusionOp> groups;
  int64_t work = 0;
  int64_t most_work = 0;
};

int64_t TeamSizeFor(int64_t most_work) {
  return std::clamp<int64_t>(std::bit_ceil<uint64_t>(most_work), kWarpSize, kMaxTeamSize);
}

bool IsInvariant(Value value, hlo::WhileOp loop) {
  value = hlo::SkipViews(value);
  auto group = mlir::dyn_cast<hlo::FusionOp>(value.getParentRegion()->getParentOp());
  if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value); argument && group) {
    return IsInvariant(group.getOperand(argument.getArgNumber()), loop);
  }
  return value.getDefiningOp<hlo::ConstantOp>() ||
         !loop->isAncestor(value.getParentRegion()->getParentOp());
}

// Whether each team needs only its own part of what `loop` writes, to compute its part of `fusion`.
bool KeepsToItsRow(hlo::FusionOp fusion, hlo::WhileOp loop, const Resident& plan) {
  const auto is_divided = [&](Value value) {
    return plan.IsBatched(value) && !IsInvariant(value, loop);
  };
  if (llvm::none_of(fusion.getResults(), is_divided))
    return llvm::none_of(fusion.getInputs(), is_divided);
  if (fusion.getUnrolled() || !llvm::all_of(fusion.getResults(), is_divided)) return false;

  Operation* hero = fusion.getHero();
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(hero->getResult(0));
  llvm::ArrayRef<int64_t> leading = shape;
  while (!leading.empty() && hlo::Product(leading) > plan.rows) leading = leading.drop_back();
  if (hlo::Product(leading) != plan.rows) return false;

  hlo::Unknowns unknowns;
  const hlo::Coordinates batch = unknowns.Inside(leading);
  const auto inside = [&](Value value) {
    hlo::Coordinates at = batch;
    llvm::append_range(at, unknowns.Inside(hlo::ShapeOf(value).drop_front(leading.size())));
    return at;
  };
  const auto is_in_row = [&](const hlo::Index& offset, Value tensor) {
    const int64_t size = hlo::CountElements(tensor) / plan.rows;
    return (offset - Linearize(batch, leading) * size).range().Within(size);
  };
  std::vector<hlo::Access> accesses =
      hlo::EpilogueAccesses(fusion, Linearize(inside(hero->getResult(0)), shape), unknowns);
  if (!is_in_row(accesses.back().index, fusion.getResult(0))) return false;
  for (const Value walked : WalkedValues(hero)) {
    if (hlo::ShapeOf(walked).take_front(leading.size()) != leading) return false;
    llvm::append_range(accesses, hlo::CollectAccesses(walked, inside(walked), unknowns));
  }
  // A side result is stored where the hero's input is computed. Only a plain walk keeps to the row.
  for (const Value side : fusion.getSideResults()) {
    if (hlo::IsHero(hero) && hlo::ShapeOf(side).take_front(leading.size()) != leading) return false;
  }
  return llvm::all_of(accesses, [&](const hlo::Access& access) {
    return !access.argument || !is_divided(fusion.getOperand(access.argument.getArgNumber())) ||
           is_in_row(access.index, access.argument);
  });
}

// Mirrors the smallest of the buffers that `loop` writes. Gives whether all that the teams cannot
// share in global memory are among them.
bool Mirror(hlo::WhileOp loop, const Contents& contents, codegen::Places& places, Resident& plan) {
  plan.temporary_bytes = contents.TemporaryBytes(plan.rows);
  if (plan.temporary_bytes > kMaxTemporaryBytes) return false;
  std::map<codegen::Place, int64_t> written;
  loop->walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
    if (!codegen::IsStep(op)) return mlir::WalkResult::advance();
    for (const Value result : op->getResults()) {
      int64_t& bytes = written[places.Of(result)];
      bytes = std::max(bytes, plan.BytesPerTeam(result));
    }
    return mlir::isa<hlo::FusionOp>(op) ? mlir::WalkResult::skip() : mlir::WalkResult::advance();
  });
  std::vector<std::pair<codegen::Place, int64_t>> by_size(written.begin(), written.end());
  llvm::stable_sort(by_size, llvm::less_second());
  int64_t total = 0;
  for (const auto& [place, bytes] : by_size) {
    total += static_cast<int64_t>(llvm::alignTo(bytes, kVectorBytes));
    if (total <= kMaxMirroredBytes) plan.mirrored[place] = bytes;
  }
  return plan.rows == 1 || total <= kMaxMirroredBytes;
}

std::optional<Resident> PlanBatchedLoop(hlo::WhileOp loop, const Contents& contents,
                                        codegen::Places& places) {
  const Value largest = *llvm::max_element(loop.getResults(), [](Value x, Value y) {
    return hlo::CountElements(x) < hlo::CountElements(y);
  });
  for (llvm::ArrayRef<int64_t> leading = hlo::ShapeOf(largest); leading.size() > 1;) {
    leading = leading.drop_back();
    Resident plan = {.steps = {loop}, .rows = hlo::Product(leading)};
    // One team could overwrite the counter before another has read it.
    const auto is_written_back = [&](Value result) {
      return plan.IsBatched(result) || result.use_empty();
    };
    const auto keeps_to_its_row = [&](Operation* leaf) {
      auto fusion = mlir::dyn_cast<hlo::FusionOp>(leaf);
      return !fusion || KeepsToItsRow(fusion, loop, plan);
    };
    if (plan.rows > 1 && llvm::all_of(loop.getResults(), is_written_back) &&
        llvm::all_of(contents.leaves, keeps_to_its_row) && Mirror(loop, contents, places, plan)) {
      const int64_t work = contents.most_work / plan.rows;
      plan.team_size =
          work <= 4 ? 1 : TeamSizeFor(plan.rows < 4 * kMultiprocessors ? work : work / 8);
      return plan;
    }
  }
  return std::nullopt;
}

std::optional<Resident> PlanLoop(hlo::WhileOp loop, codegen::Places& places) {
  const std::optional<Contents> contents = Contents::Of(loop);
  if (!contents || loop.getNumResults() == 0) return std::nullopt;
  if (std::optional<Resident> batched = PlanBatchedLoop(loop, *contents, places)) return batched;
  const int64_t launches = std::ssize(contents->leaves) + (KnownSteps(loop) ? 0 : kLaunchesPerWait);
  if (contents->work > launches * kElementsPerLaunch) return std::nullopt;
  Resident plan = {.steps = {loop}, .team_size = TeamSizeFor(contents->most_work)};
  return Mirror(loop, *contents, places, plan) ? std::optional(plan) : std::nullopt;
}

bool HoldsLoop(Operation* step) {
  return step->walk([](hlo::WhileOp) { return mlir::WalkResult::interrupt(); }).wasInterrupted();
}

}  // namespace

int64_t Resident::BytesPerTeam(Value value) const {
  return hlo::ByteSize(value.getType()) / (IsBatched(value) ? rows : 1);
}

std::optional<Resident> PlanResident(llvm::ArrayRef<Operation*> steps, codegen::Places& places,
                                     const Target& target) {
  if (!target.unrolls) return std::nullopt;
  if (auto loop = mlir::dyn_cast<hlo::WhileOp>(steps.front())) return PlanLoop(loop, places);
  Resident plan;
  int64_t most_work = 0;
  size_t leaves = 0;
  for (Operation* step : steps) {
    const std::optional<Contents> contents = HoldsLoop(step) ? std::nullopt : Contents::Of(step);
    if (!contents || !contents->groups.empty() || contents->most_work > kElementsPerLaunch / 2)
      break;
    leaves += contents->leaves.size();
    if (leaves > kMaxStepsInRun) break;
    plan.steps.push_back(step);
    most_work = std::max(most_work, contents->most_work);
  }
  plan.team_size = TeamSizeFor(most_work);
  const bool saves_anything =
      plan.steps.size() > 1 || (!plan.steps.empty() && mlir::isa<hlo::CaseOp>(plan.steps.front()));
  return saves_anything ? std::optional(plan) : std::nullopt;
}

}  // namespace graphcc::gpu
