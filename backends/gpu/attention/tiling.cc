// The more queries a thread has, the more products each load from shared memory feeds. But blocks
// must also be many enough to fill the GPU. Where they are few all the same, the time goes into
// waiting for each tile of keys, so those are then made long.

#include "backends/gpu/attention/tiling.h"

#include <algorithm>

#include "hlo/analysis/accesses.h"
#include "hlo/literal/literal.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

constexpr int64_t kMinSize = 8;
constexpr int64_t kMaxHeadSize = 128;
constexpr int64_t kLongTile = 128;  // Of keys.
// Separate products can also divide the keys among blocks, which pays with more than these.
constexpr int64_t kMaxKeysOfFewBlocks = 1024;
// For a thread's sums and scores. With more, ptxas spills.
constexpr int64_t kMaxRegisters = 192;

struct Shape {
  int64_t threads;
  int64_t sharers;
  int64_t rows;
  int64_t min_blocks;
};

constexpr Shape kTensorCoreShapes[] = {{128, 4, 4, 2 * kMultiprocessors}, {128, 4, 2, 0}};
constexpr Shape kFmaShapes[] = {
    {128, 8, 4, 2 * kMultiprocessors}, {128, 16, 4, kMultiprocessors}, {128, 16, 2, 0}};

int64_t RoundUp(int64_t size, int64_t multiple) {
  return llvm::divideCeilSigned(size, multiple) * multiple;
}

int64_t CountBlocks(const Attention& attention, int64_t queries) {
  return attention.heads() * llvm::divideCeilSigned(attention.queries(), queries);
}

AttentionTiling TilingFor(const Attention& attention, bool has_tensor_cores, const Shape& shape,
                          int64_t keys) {
  AttentionTiling t = {.element = attention.OperandType(),
                       .has_tensor_cores = has_tensor_cores,
                       .threads = shape.threads,
                       .sharers = shape.sharers,
                       .rows = shape.rows,
                       .keys = std::min(keys, RoundUp(attention.keys(), kKeyMultiple))};
  const int64_t piece = kVectorBytes / hlo::ElementBytes(t.element);
  t.run = has_tensor_cores || attention.value_size() <= 2 * t.sharers ? 2 : 4;
  t.key_size = RoundUp(attention.key_size(), 2 * piece);
  t.value_size = RoundUp(attention.value_size(), has_tensor_cores ? 16 : t.sharers * t.run);
  t.key_pitch = t.key_size + piece;
  t.value_pitch = t.value_size + (has_tensor_cores ? 8 : 0);
  t.weight_pitch = has_tensor_cores ? 0 : t.keys + t.sharers;
  return t;
}

// A score also becomes a weight. A mask or a bias that is stored adds its value and its address.
int64_t RegistersPerScore(const Attention& attention) {
  hlo::Unknowns unknowns;
  const hlo::Coordinates row = attention.LogitAt(0, 0, hlo::Index::Lanes(attention.keys()));
  const bool loads = llvm::any_of(
      hlo::CollectAccesses(attention.logits, row, unknowns, /*given=*/attention.scores),
      [](const hlo::Access& access) { return access.argument && access.index.lanes() > 1; });
  return loads ? 4 : 2;
}

bool Fits(const AttentionTiling& t, int64_t registers_per_score) {
  const int64_t shared =
      t.queries() * (t.key_pitch + t.weight_pitch) + t.keys * (t.key_pitch + t.value_pitch);
  return shared * hlo::ElementBytes(t.element) <= kMaxSharedBytes &&
         t.rows * (registers_per_score * t.keys + t.value_size) / t.sharers <= kMaxRegisters;
}

}  // namespace

bool SuitsOneKernel(const Attention& attention) {
  const auto [smaller, larger] = std::minmax({attention.key_size(), attention.value_size()});
  return std::min({attention.queries(), attention.keys(), smaller}) >= kMinSize &&
         larger <= kMaxHeadSize &&
         (attention.keys() <= kMaxKeysOfFewBlocks ||
          CountBlocks(attention, 32) >= kMultiprocessors / 4);
}

AttentionTiling ChooseTiling(const Attention& attention, const Target& target) {
  const bool may_round = target.allow_tf32 && !codegen::AsksForFullPrecision(attention.scores) &&
                         !codegen::AsksForFullPrecision(attention.mix);
  const bool has_tensor_cores = may_round || !attention.OperandType().isF32();
  const int64_t registers_per_score = RegistersPerScore(attention);
  AttentionTiling tiling;
  for (const Shape& shape :
       has_tensor_cores ? llvm::ArrayRef(kTensorCoreShapes) : llvm::ArrayRef(kFmaShapes)) {
    for (const int64_t keys : {kLongTile, kLongTile / 2, kLongTile / 4}) {
      tiling = TilingFor(attention, has_tensor_cores, shape, keys);
      const int64_t blocks = CountBlocks(attention, tiling.queries());
      const bool is_mostly_empty = attention.queries() * 2 <= tiling.queries();
      if (shape.min_blocks > 0 && (blocks < shape.min_blocks || is_mostly_empty)) break;
      // ptxas overlaps a long tile with the shorter one after it, and runs out of registers.
      const bool may_be_long = blocks <= kMultiprocessors &&
                               (attention.keys() < kLongTile || attention.keys() % kLongTile == 0);
      if (Fits(tiling, registers_per_score) && (keys < kLongTile || may_be_long)) return tiling;
    }
  }
  return tiling;
}

}  // namespace graphcc::gpu
