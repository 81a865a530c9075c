// Neighbouring threads should read neighbouring elements, and there should be enough threads.
//
// Rows, as for f32[4096,1024] summed to f32[4096]: a team takes each row, in vectors, and combines
// its members' totals by shuffles.
//
// Columns, as for f32[4096,1024] summed to f32[1024]: a block takes 32 columns. Its threads are
// stacked in slices, which take every so-manyth row and meet in shared memory.
//
// With few terms or very many results, as for pooling, each thread has results of its own.

#include <algorithm>
#include <bit>

#include "backends/gpu/emitters/emitters.h"
#include "backends/gpu/emitters/intrinsics.h"
#include "backends/gpu/emitters/reduction.h"
#include "hlo/ir/dims.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Values;
using hlo::Coordinates;
using hlo::Index;

constexpr int64_t kMaxThreads = 1024;
constexpr int64_t kMinSharedTerms = 16;
constexpr int64_t kMinOrderedTerms = 128;
// This many threads, with a few loads in flight each, keep the memory system busy.
constexpr int64_t kEnoughThreads = 4 * kFewThreads;

// How many threads should share the `vectors` of each of `results`.
int64_t CountSharers(int64_t results, int64_t vectors, int64_t most) {
  int64_t sharers = std::bit_floor<uint64_t>(std::clamp<int64_t>(vectors / 4, 1, most));
  while (results * sharers < kFewThreads && 2 * sharers <= std::min(vectors, most)) sharers *= 2;
  return sharers;
}

void ReduceRows(Kernel& kernel, Reduction& reduction, int64_t results) {
  const int64_t vectors = reduction.terms() / (reduction.commutes() ? reduction.TermLanes() : 4);
  const int64_t most = results < kMultiprocessors ? kMaxThreads : kMaxThreads / 4;
  Team::ForTeams(kernel.grid(), results, CountSharers(results, vectors, most), 0,
                 [&](Team& team, const Index& result) { reduction.ByTeam(team, result); });
}

void ReduceColumns(Kernel& kernel, Reduction& reduction, int64_t results) {
  Grid& grid = kernel.grid();
  codegen::KernelBuilder& b = kernel.builder();
  const int64_t lanes = results * reduction.terms() < kEnoughThreads ? 1 : reduction.ResultLanes();
  const int64_t vectors = results / lanes;
  const int64_t width =
      std::min<int64_t>(std::bit_ceil<uint64_t>(vectors), std::max<int64_t>(kWarpSize / lanes, 8));
  const mlir::ValueRange like = kernel.fusion().getHero()->getResults();
  const int64_t inputs = std::bit_ceil(like.size());
  const int64_t slices = std::min<int64_t>(
      CountSharers(vectors, reduction.terms(), std::max<int64_t>(kMaxThreads / width / inputs, 1)),
      std::bit_ceil<uint64_t>(llvm::divideCeilSigned(2 * kEnoughThreads, vectors)));
  grid.SetThreads(width * slices);

  grid.ForBlocks(llvm::divideCeilSigned(vectors, width), [&](const Coordinates& block) {
    const Index slice = grid.Thread() / width;
    const Index slot = grid.Thread() * lanes + Index::Lanes(lanes);
    const auto in_column = [&](llvm::function_ref<void(const Index& offset)> body) {
      grid.IfBelow(block[0] * width + grid.Thread() % width, vectors,
                   [&](const Index& vector) { body(vector * lanes + Index::Lanes(lanes)); });
    };
    llvm::SmallVector<codegen::Buffer> partials;
    for (const mlir::Value result : like) {
      partials.push_back(grid.AllocateShared(codegen::StorageType(hlo::ElementTypeOf(result)),
                                             grid.threads() * lanes));
    }
    const auto load = [&](const Index& at) { return kernel.Load(partials, like, at); };
    const auto store = [&](mlir::ValueRange values) { kernel.Store(partials, like, slot, values); };

    in_column([&](const Index& offset) { store(reduction.Partial(offset, slice, slices, 1)); });
    for (int64_t half = slices / 2; half > 0; half /= 2) {
      Barrier(b);
      b.If(b.IsBelow(slice, half), [&] {
        in_column([&](const Index&) {
          const Values own = load(slot);
          store(reduction.Combine(own, load(slot + half * width * lanes)));
        });
      });
    }
    b.If(b.IsBelow(slice, 1),
         [&] { in_column([&](const Index& offset) { reduction.Finish(offset, load(slot)); }); });
  });
}

}  // namespace

void EmitHero(Kernel& kernel, hlo::ReduceOp op) {
  Reduction reduction(kernel, op);
  const int64_t results = hlo::Product(reduction.result_shape());
  const bool is_shared = reduction.commutes() && reduction.terms() >= kMinSharedTerms;
  // A reducer of several values, such as an argmax, is taken to be associative.
  const bool is_ordered = !reduction.commutes() && op.getNumResults() > 1 &&
                          reduction.terms() >= kMinOrderedTerms && results < kFewThreads;
  if (is_ordered || (is_shared && reduction.RunsAlongTerms()))
    return ReduceRows(kernel, reduction, results);
  if (is_shared && results < kEnoughThreads) return ReduceColumns(kernel, reduction, results);
  const int64_t lanes = results < kEnoughThreads ? 1 : reduction.ResultLanes();
  kernel.grid().ForThreads(results / lanes, [&](const Coordinates& at) {
    reduction.ByThread(at[0] * lanes + Index::Lanes(lanes));
  });
}

}  // namespace graphcc::gpu
