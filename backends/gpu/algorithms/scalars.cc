#include "backends/gpu/algorithms/scalars.h"

#include "backends/gpu/emitters/intrinsics.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::KernelBuilder;
using codegen::Lanes;
using codegen::Values;
using hlo::Index;
using mlir::Value;
using mlir::ValueRange;
using CombineFn = llvm::function_ref<Values(ValueRange, ValueRange)>;

Values ExchangeEach(KernelBuilder& b, ValueRange values, Shuffle shuffle, const Index& amount) {
  return llvm::map_to_vector(values, [&](Value x) { return Exchange(b, x, shuffle, amount); });
}

// The totals include each member's own values.
Values ScanInWarp(KernelBuilder& b, const Index& member, int64_t size, Values values,
                  CombineFn combine) {
  for (int64_t distance = 1; distance < size; distance *= 2) {
    const Values joined = combine(ExchangeEach(b, values, Shuffle::kUp, distance), values);
    values = SelectEach(Wrap(b, member) < distance, values, joined);
  }
  return values;
}

}  // namespace

Index AsIndex(KernelBuilder& b, Lanes x, int64_t size) {
  return b.Variable(ResizeUnsigned(x, 64).value(), {0, size - 1});
}

Index ClampBelow(KernelBuilder& b, const Index& index, int64_t size) {
  if (index.range().Within(size)) return index;
  return size == 1 ? Index(0) : AsIndex(b, AtMost(Wrap(b, index), size - 1), size);
}

Values SelectEach(Lanes condition, ValueRange x, ValueRange y) {
  Values chosen;
  for (auto [first, second] : llvm::zip_equal(x, y)) {
    chosen.push_back(Select(condition, condition.Wrap(first), condition.Wrap(second)).value());
  }
  return chosen;
}

Totals Scan(Grid& grid, int64_t size, ValueRange values, CombineFn combine) {
  KernelBuilder& b = grid.builder();
  const Index lane = grid.Thread() % kWarpSize;
  const Values own = ScanInWarp(b, lane % size, std::min(size, kWarpSize), values, combine);
  const Values before = ExchangeEach(b, own, Shuffle::kUp, 1);
  if (size <= kWarpSize) {
    return {before, ExchangeEach(b, own, Shuffle::kFrom, lane / size * size + (size - 1))};
  }

  const int64_t warps = size / kWarpSize;
  const Index warp = grid.Thread() / kWarpSize;
  const auto buffers = grid.AllocateSharedFor(own, warps);
  b.If((Wrap(b, lane) == kWarpSize - 1).value(), [&] { b.StoreEach(buffers, warp, own); });
  Barrier(b);
  Values totals = b.LoadEach(buffers, lane % warps);
  Barrier(b);  // In a loop, the next turn writes there again.
  totals = ScanInWarp(b, lane % warps, warps, totals, combine);
  const Values earlier = ExchangeEach(b, totals, Shuffle::kFrom, (warp + (warps - 1)) % warps);
  const Values joined = SelectEach(Wrap(b, lane) == 0, earlier, combine(earlier, before));
  return {SelectEach(Wrap(b, warp) == 0, before, joined),
          ExchangeEach(b, totals, Shuffle::kFrom, warps - 1)};
}

}  // namespace graphcc::gpu
