#include "backends/gpu/emitters/team.h"

#include <algorithm>

#include "backends/gpu/emitters/intrinsics.h"
#include "backends/gpu/target.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Index;
using mlir::Value;

constexpr int64_t kThreadsForSmallTeams = 128;
// With no more than this, a multiprocessor holds several blocks.
constexpr int64_t kSharedBytesForSmallTeams = 32 << 10;

}  // namespace

void Team::ForTeams(Grid& grid, int64_t count, int64_t size, int64_t shared_bytes,
                    llvm::function_ref<void(Team&, const Index&)> body) {
  int64_t teams = size > kWarpSize ? 1 : kThreadsForSmallTeams / size;
  while (teams > 1 && (teams * shared_bytes > kSharedBytesForSmallTeams || teams >= 2 * count))
    teams /= 2;
  grid.SetThreads(teams * size);
  Team team(grid, size, size);
  grid.ForBlocks(llvm::divideCeilSigned(count, teams), [&](const hlo::Coordinates& block) {
    grid.IfBelow(block[0] * teams + grid.Thread() / size, count,
                 [&](const Index& number) { body(team, number); });
  });
}

Value Team::LaneMask() const {
  if (in_step_ >= kWarpSize) return nullptr;
  codegen::KernelBuilder& b = grid_.builder();
  return b.create<arith::ShLIOp>(
      b.Integer((int64_t{1} << in_step_) - 1, b.getI32Type()),
      b.Evaluate(grid_.Thread() % kWarpSize / in_step_ * in_step_, b.getI32Type()));
}

void Team::Meet() const {
  if (size_ > kWarpSize) return Barrier(grid_.builder());
  if (size_ > 1) WarpBarrier(grid_.builder(), LaneMask());
}

void Team::ForEach(int64_t count, llvm::function_ref<void(const Index&)> body) const {
  grid_.builder().For(llvm::divideCeilSigned(count, size_), [&](const Index& turn) {
    grid_.IfBelow(turn * size_ + Member(), count, body);
  });
}

void Team::Once(llvm::function_ref<void()> body) const {
  grid_.builder().If(grid_.builder().IsBelow(Member(), 1), body);
}

Value Team::Allocate(int64_t bytes) const {
  codegen::KernelBuilder& b = grid_.builder();
  const auto stride = static_cast<int64_t>(llvm::alignTo(bytes, kVectorBytes));
  const Value all = grid_.AllocateShared(b.getI8Type(), grid_.threads() / size_ * stride).pointer;
  const Value own = b.Advance(all, grid_.Thread() / size_ * stride);
  return b.create<mlir::LLVM::AddrSpaceCastOp>(b.getType<mlir::LLVM::LLVMPointerType>(), own);
}

Values Team::ReduceInWarp(Values values, int64_t count, CombineFn combine) const {
  for (int64_t distance = 1; distance < count; distance *= 2) {
    values = combine(values, llvm::map_to_vector(values, [&](Value value) {
                       return Exchange(grid_.builder(), value, Shuffle::kXor, distance, LaneMask());
                     }));
  }
  return values;
}

Values Team::Reduce(Values values, CombineFn combine) const {
  values = ReduceInWarp(values, std::min(size_, kWarpSize), combine);
  if (size_ <= kWarpSize) return values;

  codegen::KernelBuilder& b = grid_.builder();
  const int64_t warps = size_ / kWarpSize;
  const auto totals = grid_.AllocateSharedFor(values, warps);
  b.If(b.IsBelow(Member() % kWarpSize, 1),
       [&] { b.StoreEach(totals, Member() / kWarpSize, values); });
  Barrier(b);
  return ReduceInWarp(b.LoadEach(totals, Member() % warps), warps, combine);
}

}  // namespace graphcc::gpu
