// Ops that add to the edges of a tensor, or crop them.

#include "compiler/frontends/tensorflow/lowering/arrays/padding.h"

#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "hlo/builder/edges.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::FormatType;

// For each dimension of a tensor.
struct Margins {
  Dims low;
  Dims high;
  Dims shape;  // With the margins added, or removed.
};

enum class Change : uint8_t { kAdd, kRemove };

// `input` has a pair of amounts for `count` dimensions of `shape`, from `first` on.
FailureOr<Margins> KnownMargins(const Site& site, size_t input, Change change, Ints shape,
                                int64_t first, int64_t count) {
  if (failed(site.CheckInputShape(input, {count, 2}))) return mlir::failure();
  const FailureOr<Dims> amounts = site.KnownInts(input);
  if (failed(amounts)) return mlir::failure();
  if (!llvm::all_of(*amounts, [](int64_t amount) { return IsSupportedShape(amount); })) {
    return site.Error() << "has a negative or huge amount among " << FormatInts(*amounts);
  }
  Margins margins = {Dims(shape.size()), Dims(shape.size()), Dims(shape)};
  for (int64_t i = 0; i < count; ++i) {
    const int64_t low = margins.low[first + i] = (*amounts)[2 * i];
    const int64_t high = margins.high[first + i] = (*amounts)[2 * i + 1];
    margins.shape[first + i] += change == Change::kAdd ? low + high : -low - high;
  }
  if (failed(site.CheckShape(margins.shape))) return mlir::failure();
  return margins;
}

// Input 1, for all of input 0.
FailureOr<Margins> KnownMargins(const Site& site, Change change) {
  return KnownMargins(site, 1, change, ShapeOf(site.inputs[0]), 0, RankOf(site.inputs[0]));
}

Lowered LowerPad(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Margins> margins = KnownMargins(site, Change::kAdd);
  const FailureOr<Value> value =
      site.Input(2) ? site.ScalarInput(2) : site.b.Scalar(ElementTypeOf(x), 0);
  if (failed(margins) || failed(value)) return mlir::failure();
  return site.b.Pad(x, *value, margins->low, margins->high);
}

// How many elements at an edge of the `inner` shape its mirror image leaves out.
FailureOr<int64_t> MirrorSkip(const Site& site, const Margins& margins, Ints inner) {
  const FailureOr<size_t> mode = site.Choice("mode", {"SYMMETRIC", "REFLECT"});
  if (failed(mode)) return mlir::failure();
  const auto skip = static_cast<int64_t>(*mode);
  for (const auto [size, low, high] : llvm::zip_equal(inner, margins.low, margins.high)) {
    if (std::max(low, high) <= std::max<int64_t>(size - skip, 0)) continue;
    return site.Error() << "cannot mirror " << std::max(low, high)
                        << " elements of a dimension of size " << size;
  }
  return skip;
}

// Folds the margins back, and adds them to what they mirror.
Lowered LowerMirrorPadGrad(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Margins> margins = KnownMargins(site, Change::kRemove);
  if (failed(margins)) return mlir::failure();
  const FailureOr<int64_t> skip = MirrorSkip(site, *margins, margins->shape);
  if (failed(skip)) return mlir::failure();
  Value x = site.inputs[0];
  for (int64_t d = 0; d < RankOf(x); ++d) {
    const int64_t size = margins->shape[d];
    const Values parts = hlo::Split(b, x, d, {margins->low[d], size, margins->high[d]});
    x = parts[1];
    const auto fold = [&](Value margin, int64_t start) {
      if (ShapeOf(margin)[d] == 0) return;
      Dims before(RankOf(x));
      Dims after(RankOf(x));
      before[d] = start;
      after[d] = size - start - ShapeOf(margin)[d];
      x = b.Add(x, b.Pad(b.Reverse(margin, d), b.Scalar(ElementTypeOf(x), 0), before, after));
    };
    fold(parts[0], *skip);
    fold(parts[2], size - *skip - margins->high[d]);
  }
  return x;
}

// The ops with ND in their name take these as input 1. They apply to the axes after the batch.
FailureOr<Dims> KnownBlock(const Site& site) {
  FailureOr<Dims> block =
      site.op.ends_with("ND") ? site.KnownInts(1) : Dims(2, site.Int("block_size"));
  if (failed(block) || failed(site.CheckRank(0, 1 + std::ssize(*block)))) return mlir::failure();
  if (IsSupportedShape(*block) && hlo::Product(*block) > 0) return block;
  return site.Error() << "cannot have blocks of the shape " << FormatInts(*block);
}

// A tensor in blocks has the axes [batch, y, y in block, x, x in block, ..., rest...]. This is
// their order when the blocks lie in the batch.
Dims BatchOrder(int64_t rank, int64_t block_rank) {
  Dims inside;
  for (int64_t i = 1; i <= block_rank; ++i) inside.push_back(2 * i);
  return hlo::Join(inside, hlo::DimensionsExcept(rank, inside));
}

// That tensor's shape, from one with the number of blocks along each axis.
Dims SplitShape(Ints counts, Ints block) {
  Dims shape = {counts[0]};
  for (const auto [count, size] : llvm::zip(counts.drop_front(), block))
    shape.append({count, size});
  return hlo::Join(shape, counts.drop_front(1 + block.size()));
}

mlir::InFlightDiagnostic BlockError(const Site& site, Value x, const Dims& block) {
  return site.Error() << "cannot divide " << FormatType(x.getType()) << " into blocks of "
                      << FormatInts(block);
}

Lowered LowerSpaceToBatch(const Site& site) {
  hlo::HloBuilder& b = site.b;
  Value x = site.inputs[0];
  const FailureOr<Dims> block = KnownBlock(site);
  if (failed(block)) return mlir::failure();
  const FailureOr<Margins> margins =
      KnownMargins(site, site.inputs.size() - 1, Change::kAdd, ShapeOf(x), 1, std::ssize(*block));
  if (failed(margins)) return mlir::failure();
  x = b.Pad(x, b.Scalar(ElementTypeOf(x), 0), margins->low, margins->high);
  Dims shape = margins->shape;
  for (auto [size, divisor] : llvm::zip(llvm::drop_begin(shape), *block)) {
    if (size % divisor != 0) return BlockError(site, x, *block);
    size /= divisor;
  }
  const Dims split = SplitShape(shape, *block);
  if (failed(site.CheckShape(split))) return mlir::failure();
  shape[0] *= hlo::Product(*block);
  const Dims order = BatchOrder(std::ssize(split), std::ssize(*block));
  return b.Reshape(b.Transpose(b.Reshape(x, split), order), shape);
}

Lowered LowerBatchToSpace(const Site& site) {
  hlo::HloBuilder& b = site.b;
  Value x = site.inputs[0];
  const FailureOr<Dims> block = KnownBlock(site);
  if (failed(block)) return mlir::failure();
  Dims shape(ShapeOf(x));
  if (shape[0] % hlo::Product(*block) != 0) return BlockError(site, x, *block);
  shape[0] /= hlo::Product(*block);
  const Dims split = SplitShape(shape, *block);
  if (failed(site.CheckShape(split))) return mlir::failure();
  for (auto [size, factor] : llvm::zip(llvm::drop_begin(shape), *block)) size *= factor;
  const FailureOr<Margins> crops =
      KnownMargins(site, site.inputs.size() - 1, Change::kRemove, shape, 1, std::ssize(*block));
  if (failed(crops)) return mlir::failure();
  const Dims order = BatchOrder(std::ssize(split), std::ssize(*block));
  x = b.Reshape(x, hlo::SelectDimensions(split, order));
  x = b.Reshape(b.Transpose(x, hlo::InversePermutation(order)), shape);
  for (auto [limit, high] : llvm::zip_equal(shape, crops->high)) limit -= high;
  return b.Slice(x, crops->low, shape);
}

constexpr Lowering kLowerings[] = {
    {"BatchToSpace", "ai", LowerBatchToSpace},
    {"BatchToSpaceND", "aij", LowerBatchToSpace},
    {"MirrorPad", "ai", PadWithMirrors},
    {"MirrorPadGrad", "ni", LowerMirrorPadGrad},
    {"Pad", "ai", LowerPad},
    {"PadV2", "aia", LowerPad},
    {"SpaceToBatch", "ai", LowerSpaceToBatch},
    {"SpaceToBatchND", "aij", LowerSpaceToBatch},
};

}  // namespace

Lowered PadWithMirrors(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Margins> margins = KnownMargins(site, Change::kAdd);
  if (failed(margins)) return mlir::failure();
  const FailureOr<int64_t> skip = MirrorSkip(site, *margins, ShapeOf(x));
  if (failed(skip)) return mlir::failure();
  const auto mode = *skip == 0 ? hlo::EdgeMode::kSymmetric : hlo::EdgeMode::kReflect;
  return hlo::ExtendEdges(site.b, x, mode, margins->low, margins->high);
}

llvm::ArrayRef<Lowering> PaddingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
