// Each generator ends in one tensor of 64-bit words, which is split afterwards. A chain of rounds
// with a single result is a single kernel.

#include "hlo/transforms/expand/rng/generators.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo::rng {
namespace {

Expr ToUnsigned(Expr x, int width) {
  return Cast(x, x.builder().getIntegerType(width, /*isSigned=*/false));
}

// {0, 1, ...}, of the type of `like`.
Expr Count(Expr like, int64_t count) {
  return like.With(like.builder().Iota(mlir::RankedTensorType::get({count}, like.element()), 0));
}

// Doubles the size of `dimension`: each word's low half is followed there by its high half.
Expr InterleaveHalves(Expr words, int64_t dimension) {
  Dims shape(words.shape());
  Dims paired = shape;
  paired.insert(paired.begin() + dimension + 1, 1);
  const Halves halves = SplitHalves(Reshape(words, paired));
  shape[dimension] *= 2;
  return Reshape(Concatenate(halves, dimension + 1), shape);
}

// The first even dimension, or else the first of the largest.
int64_t DimensionToHalve(llvm::ArrayRef<int64_t> shape) {
  const int64_t* even = llvm::find_if(shape, [](int64_t size) { return size % 2 == 0; });
  return (even != shape.end() ? even : llvm::max_element(shape)) - shape.begin();
}

// Philox-4x32 with 10 rounds.
std::array<Expr, 4> Philox(Halves key, std::array<Expr, 4> x) {
  for (int round = 0; round < 10; ++round) {
    const auto [low0, high0] = SplitHalves(ToUnsigned(x[0], 64) * 0xD2511F53);
    const auto [low1, high1] = SplitHalves(ToUnsigned(x[2], 64) * 0xCD9E8D57);
    x = {high1 ^ x[1] ^ key[0], low1, high0 ^ x[3] ^ key[1], low0};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return x;
}

}  // namespace

Expr JoinHalves(const Halves& halves) {
  return ToUnsigned(halves[0], 64) | (ToUnsigned(halves[1], 64) << 32);
}

Halves SplitHalves(Expr word) { return {ToUnsigned(word, 32), ToUnsigned(word >> 32, 32)}; }

Halves Threefry(const Halves& key, const Halves& counter) {
  constexpr int kRotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
  const Expr schedule[] = {key[0], key[1], key[0] ^ key[1] ^ 0x1BD11BDA};
  Expr x = counter[0] + schedule[0];
  Expr y = counter[1] + schedule[1];
  for (int group = 1; group <= 5; ++group) {
    for (const int rotation : kRotations[(group - 1) % 2]) {
      x = x + y;
      y = ((y << rotation) | (y >> (32 - rotation))) ^ x;
    }
    x = x + schedule[group % 3];
    y = y + (schedule[(group + 1) % 3] + group);
  }
  return {x, y};
}

Draw DrawThreefry(Expr key, Expr counter, llvm::ArrayRef<int64_t> shape, int width) {
  if (width == 64) {
    const int64_t blocks = Product(shape);
    const Halves counters = SplitHalves(counter + Count(counter, blocks));
    return {Reshape(JoinHalves(Threefry(SplitHalves(key), counters)), shape), blocks};
  }
  Dims halved = shape.empty() ? Dims{1} : Dims(shape);
  const int64_t dimension = DimensionToHalve(halved);
  const int64_t size = halved[dimension];
  halved[dimension] = llvm::divideCeilSigned(size, 2);
  const auto [words, blocks] = DrawThreefry(key, counter, halved, 64);
  return {Reshape(Resize(InterleaveHalves(words, dimension), dimension, size), shape), blocks};
}

Expr PhiloxWords(Expr key, Expr counter_low, Expr counter_high, Expr index) {
  const Expr low = counter_low + (index >> 1);
  const auto [c0, c1] = SplitHalves(low);
  const auto [c2, c3] = SplitHalves(counter_high + ToUnsigned(low < counter_low, 64));
  const auto [x0, x1, x2, x3] = Philox(SplitHalves(key), {c0, c1, c2, c3});
  return Where((index & 1) == 0, JoinHalves({x0, x1}), JoinHalves({x2, x3}));
}

Draw DrawPhilox(Expr key, Expr counter_low, Expr counter_high, llvm::ArrayRef<int64_t> shape,
                int width) {
  const int64_t word_count = llvm::divideCeilSigned(Product(shape), 64 / width);
  Expr bits = PhiloxWords(key, counter_low, counter_high, Count(key, word_count));
  if (width == 32) bits = Resize(InterleaveHalves(bits, 0), 0, Product(shape));
  return {Reshape(bits, shape), llvm::divideCeilSigned(word_count, 2)};
}

}  // namespace graphcc::hlo::rng
