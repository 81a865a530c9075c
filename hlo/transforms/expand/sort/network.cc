// Batcher's bitonic network, in the form whose every exchange puts the smaller element first. Two
// sorted runs of 4 are merged by the stages with masks 7, 2 and 1. It takes O(n log^2 n) exchanges,
// but each vector of them is only a minimum and a maximum, and none depends on the data.
//
// Rows are seen as chunks that fit in cache. Consecutive stages within a chunk are one op, and the
// others go three to an op, so that every op has independent tasks.

#include "hlo/transforms/expand/sort/network.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hlo/ir/plan_ops.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo::sort {
namespace {

using Values = HloBuilder::Values;

constexpr int64_t kMostLanes = 16;
constexpr int64_t kShortRow = 256;
constexpr int64_t kMaxChunkBytes = 128 << 10;
constexpr int64_t kMinParallelChunk = 4096;
constexpr int64_t kEnoughChunks = 4;
constexpr size_t kWideStagesPerOp = 3;

// With the next bit set, integers of this size are normal doubles in the same order. Few processors
// have a minimum of 64-bit integers, and all have one of doubles.
constexpr int64_t kBitsInDouble = 61;

// A chunk that is not full has to check where it ends, so a row that would be one is filled up,
// unless that adds much.
int64_t PaddedLength(int64_t length, int64_t chunk) {
  const auto whole = static_cast<int64_t>(std::bit_ceil<uint64_t>(length));
  if (length <= kShortRow || (whole <= chunk && 3 * whole <= 4 * length)) return whole;
  return llvm::divideCeilSigned(length, kMostLanes) * kMostLanes;
}

int64_t ChooseChunk(int64_t elements, int64_t element_bytes) {
  const int64_t shared_out = std::max(elements / kEnoughChunks, kMinParallelChunk);
  return static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::clamp<int64_t>(kMaxChunkBytes / element_bytes, 1, shared_out)));
}

Values ApplyNetwork(HloBuilder& b, Values words, int64_t chunk) {
  Dims masks;
  for (int64_t run = 1; run < ShapeOf(words[0])[1]; run *= 2) {
    masks.push_back(2 * run - 1);
    for (int64_t distance = run / 2; distance > 0; distance /= 2) masks.push_back(distance);
  }
  for (llvm::ArrayRef<int64_t> rest = masks; !rest.empty();) {
    const bool is_wide = rest.front() >= chunk;
    auto taken = rest.take_while([&](int64_t mask) { return (mask >= chunk) == is_wide; });
    if (is_wide) taken = taken.take_front(kWideStagesPerOp);
    words = b.create<ExchangeOp>(mlir::ValueRange(words).getTypes(), words, taken).getResults();
    rest = rest.drop_front(taken.size());
  }
  return words;
}

// Joins as many neighbouring fields as fit in a word.
std::vector<Field> Pack(llvm::ArrayRef<Field> fields) {
  int64_t total = 0;
  for (const Field& field : fields) total += field.bits;
  const mlir::Type type =
      fields[0].values.builder().getIntegerType(total <= 32 ? 32 : 64, /*isSigned=*/false);
  std::vector<Field> words;
  for (const auto& [values, bits] : fields) {
    if (words.empty() || words.back().bits + bits > 64) {
      words.push_back({Cast(values, type), bits});
      continue;
    }
    words.back() = {(words.back().values << static_cast<double>(bits)) | Cast(values, type),
                    words.back().bits + bits};
  }
  return words;
}

}  // namespace

Expr AllOnes(Expr like, int64_t bits) {
  return like.With(
      like.builder().IntScalar(like.element(), llvm::maskTrailingOnes<uint64_t>(bits)));
}

// A concatenation has a loop for each piece, and so no test in the loop over a long row.
Expr PadRows(Expr x, int64_t length, Expr value) {
  const int64_t added = length - x.size(1);
  if (added > 0 && length > kShortRow)
    return Concatenate({x, BroadcastTo(value, {x.size(0), added})}, 1);
  return x.With(x.builder().Pad(x.value(), value.value(), {0, 0}, {0, added}));
}

Expr SortFields(llvm::ArrayRef<Field> fields) {
  const std::vector<Field> words = Pack(fields);
  const Expr like = words[0].values;
  HloBuilder& b = like.builder();
  const int64_t width = BitWidth(like.element());
  const int64_t length = like.size(1);
  const int64_t chunk = ChooseChunk(like.size(0) * length, std::ssize(words) * width / 8);

  const bool as_double = width == 64 && words.size() == 1 && words[0].bits <= kBitsInDouble;
  const double marker = std::exp2(as_double ? kBitsInDouble : width - 1);
  const mlir::Type type = as_double ? mlir::Type(b.getF64Type()) : b.getIntegerType(width);
  const Values unsorted = llvm::map_to_vector(words, [&](const Field& word) {
    const auto convert = [&](Expr x) { return Bitcast(x ^ marker, type); };
    const Expr values = convert(word.values);
    return PadRows(values, PaddedLength(length, chunk), convert(AllOnes(like, word.bits))).value();
  });

  const Expr sorted = Slice(like.With(ApplyNetwork(b, unsorted, chunk).back()), 1, 0, length);
  const auto& [last, bits] = fields.back();
  const Expr low = Cast(Bitcast(sorted, like.element()) ^ marker, last.element());
  return low & AllOnes(low, bits);
}

}  // namespace graphcc::hlo::sort
