// Stateless random ops, which draw the bits that TensorFlow's CPU kernels draw: one Philox stream,
// read in the order of the elements.
//
// The first versions take a shape and a seed. The V2 ops take a shape, a key, a counter and an
// algorithm. Ops with hidden state are refused: a compiled model would repeat itself at each call.

#include <cmath>
#include <numbers>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"
#include "hlo/transforms/expand/rng/generators.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::tf {
namespace {

using hlo::HloBuilder;
using hlo::math::ToF64;
using mlir::Type;

constexpr int kPhilox = 1;
constexpr int kAutoSelect = 3;
constexpr int64_t kScramblingKey = 0x02461e29'3ec8f720;

Type Unsigned(HloBuilder& b, int64_t width) { return b.getIntegerType(width, /*isSigned=*/false); }

// The ui64 index along one dimension of `shape`.
Expr Positions(HloBuilder& b, Ints shape, int64_t dimension) {
  return {b, b.Iota(mlir::RankedTensorType::get(shape, Unsigned(b, 64)), dimension)};
}

Expr WordOf(Expr vector, int64_t index) {
  return Reshape(Cast(Slice(vector, 0, index, index + 1), Unsigned(vector.builder(), 64)), {});
}

struct Stream {
  Expr WordsAt(Expr index) const { return hlo::rng::PhiloxWords(key, low, high, index); }

  // An element of up to 32 bits uses half a word, and a wider one all of it.
  Expr BitsFor(Ints shape, Type element) const {
    return hlo::rng::DrawPhilox(key, low, high, shape, hlo::BitWidth(element) > 32 ? 64 : 32).bits;
  }

  Expr key;
  Expr low;
  Expr high;
};

// The seed is the counter of one block, which gives the key and the upper half of the counter.
FailureOr<Stream> SeededStream(const Site& site, size_t input) {
  if (failed(site.CheckInputShape(input, {2}))) return mlir::failure();
  const Expr seed = Cast(InputExpr(site, input), site.b.getI64Type());
  const Expr key(site.b, site.b.IntScalar(Unsigned(site.b, 64), kScramblingKey));
  const Expr block = Stream{key, WordOf(seed, 0), WordOf(seed, 1)}.BitsFor({2}, key.element());
  return Stream{WordOf(block, 0), FullLike(key, 0), WordOf(block, 1)};
}

mlir::LogicalResult CheckAlgorithm(const Site& site, size_t input) {
  const FailureOr<int64_t> algorithm = site.KnownInt(input);
  if (failed(algorithm)) return mlir::failure();
  if (*algorithm == kPhilox || *algorithm == kAutoSelect) return mlir::success();
  return site.Error() << "uses the algorithm " << *algorithm << ", but only Philox is supported";
}

FailureOr<Stream> KeyedStream(const Site& site) {
  if (failed(CheckAlgorithm(site, 3)) || failed(site.CheckInputShape(1, {1})) ||
      failed(site.CheckInputShape(2, {2}))) {
    return mlir::failure();
  }
  const Expr counter = InputExpr(site, 2);
  return Stream{WordOf(InputExpr(site, 1), 0), WordOf(counter, 0), WordOf(counter, 1)};
}

Lowered LowerGetAlg(const Site& site) { return site.b.I32(kPhilox); }

Lowered LowerGetKeyCounter(const Site& site) {
  const FailureOr<Stream> stream = SeededStream(site, 0);
  if (failed(stream)) return mlir::failure();
  const Expr counter = hlo::Concatenate({Reshape(stream->low, {1}), Reshape(stream->high, {1})}, 0);
  return Values{Reshape(stream->key, {1}).value(), counter.value(), site.b.I32(kPhilox)};
}

// The variable of a tf.random.Generator is the counter and then the key. It sets aside 256 blocks
// for each element that is to be drawn.
Lowered LowerReadAndSkip(const Site& site) {
  const FailureOr<Value> state = site.Read(0);
  const FailureOr<Value> count = site.ScalarInput(2);
  if (failed(state) || failed(count) || failed(CheckAlgorithm(site, 1))) return mlir::failure();
  if (state->getType() != mlir::RankedTensorType::get({3}, site.b.getI64Type())) {
    return site.Error() << "needs a state of i64[3], but has " << hlo::FormatType(state->getType());
  }
  const Expr words = hlo::Cast({site.b, *state}, Unsigned(site.b, 64));
  const Expr old_low = Slice(words, 0, 0, 1);
  const Expr low = old_low + Cast(words.With(*count), words.element()) * 256;
  const Expr high = Slice(words, 0, 1, 2) + Cast(low < old_low, words.element());
  const Expr next = hlo::Concatenate({low, high, Slice(words, 0, 2, 3)}, 0);
  if (failed(site.Write(0, Cast(next, site.b.getI64Type()).value()))) return mlir::failure();
  return *state;
}

// In [0, 1), from the low bits. For f64, the first half of a word is the more significant.
Expr UnitInterval(Expr bits, Type element) {
  const int digits = mlir::cast<mlir::FloatType>(element).getFPMantissaWidth() - 1;
  if (element.isF64()) bits = (bits << 32) | (bits >> 32);
  const Expr fraction = bits & (std::exp2(digits) - 1);
  const Type integer = bits.builder().getIntegerType(hlo::BitWidth(bits.element()));
  const Expr scaled =
      Cast(Bitcast(fraction, integer), element.isF64() ? element : bits.builder().getF32Type());
  return Cast(scaled * std::exp2(-digits), element);
}

// The Box-Muller transform, in f32 or f64. It doubles the last dimension of `pairs`, which has size
// 1 and holds positions in the stream, counted in pairs of normal numbers.
Expr NormalPairs(const Stream& stream, Expr pairs, Type element) {
  hlo::rng::Halves bits;
  if (element.isF64()) {
    bits = {stream.WordsAt(pairs << 1), stream.WordsAt((pairs << 1) + 1)};
  } else {
    bits = hlo::rng::SplitHalves(stream.WordsAt(pairs));
    element = pairs.builder().getF32Type();
  }
  const Expr radius = Sqrt(-2 * hlo::math::Log(Max(UnitInterval(bits[0], element), 1e-7)));
  const Expr angle = Cast(2 * std::numbers::pi * ToF64(UnitInterval(bits[1], element)), element);
  return hlo::Concatenate({radius * hlo::math::Sin(angle), radius * hlo::math::Cos(angle)},
                          std::ssize(pairs.shape()) - 1);
}

// A distribution gives at least `count` elements, in any shape.

Expr Uniform(const Stream& stream, int64_t count, Type element) {
  return UnitInterval(stream.BitsFor({count}, element), element);
}

Expr FullInt(const Stream& stream, int64_t count, Type element) {
  return stream.BitsFor({count}, element);
}

Expr Normal(const Stream& stream, int64_t count, Type element) {
  const Expr pairs = Positions(stream.key.builder(), {llvm::divideCeilSigned(count, 2), 1}, 0);
  return NormalPairs(stream, pairs, element);
}

// Each group of results has a stretch of the stream, and takes from it the first normal numbers
// within two deviations. The candidates fall short once in 10^14 groups, which leaves a zero.
Expr TruncatedNormal(const Stream& stream, int64_t count, Type element) {
  constexpr int64_t kCandidates = 16;
  const int64_t group_size = element.isF64() ? 2 : 4;
  const int pairs_per_group = element.isF64() ? 128 : 512;
  HloBuilder& b = stream.key.builder();
  const int64_t groups = llvm::divideCeilSigned(count, group_size);
  const Dims shape = {groups, kCandidates / 2, 1};
  const Expr pairs = Positions(b, shape, 0) * pairs_per_group + Positions(b, shape, 1);
  const Expr candidates = Reshape(NormalPairs(stream, pairs, element), {groups, 1, kCandidates});
  const Expr is_inside = Abs(candidates) < 2;
  const Expr earlier(b, hlo::Accumulate(b, Cast(is_inside, b.getI32Type()).value(), b.I32(0),
                                        {.dimension = 2, .exclusive = true},
                                        [&](Value p, Value q) { return b.Add(p, q); }));
  const Expr places = Cast(Positions(b, {1, group_size, 1}, 1), b.getI32Type());
  return Sum(Where(is_inside & (earlier == places), candidates, 0), 2);
}

FailureOr<Value> Draw(const Site& site, Expr (*distribution)(const Stream&, int64_t, Type),
                      Type element) {
  const FailureOr<Dims> shape = site.KnownShape(0);
  if (failed(shape)) return mlir::failure();
  const FailureOr<Stream> stream =
      site.op.ends_with("V2") ? KeyedStream(site) : SeededStream(site, 1);
  if (failed(stream)) return mlir::failure();
  const int64_t count = hlo::Product(*shape);
  if (count == 0) return Full(site.b, *shape, element, 0).value();
  const Expr drawn = distribution(*stream, count, element);
  const Expr wanted = Resize(Reshape(drawn, {hlo::Product(drawn.shape())}), 0, count);
  return Cast(Reshape(wanted, *shape), element).value();
}

template <Expr (*distribution)(const Stream&, int64_t, Type)>
Lowered LowerFloats(const Site& site) {
  const FailureOr<Type> element = site.ElementType("dtype", site.b.getF32Type());
  if (failed(element)) return mlir::failure();
  if (!hlo::IsFloat(*element)) return site.Error() << "needs a float type, but has " << *element;
  return Draw(site, distribution, *element);
}

Lowered LowerFullInt(const Site& site) {
  if (!site.Has("dtype")) return Draw(site, FullInt, Unsigned(site.b, 64));
  const FailureOr<Type> element = site.IndexType("dtype");
  return failed(element) ? Lowered(mlir::failure()) : Draw(site, FullInt, *element);
}

// The last two inputs are the bounds.
Lowered LowerUniformInt(const Site& site) {
  const FailureOr<Value> low = site.ScalarInput(site.inputs.size() - 2);
  const FailureOr<Value> high = site.ScalarInput(site.inputs.size() - 1);
  if (failed(low) || failed(high)) return mlir::failure();
  const Type element = ElementTypeOf(*low);
  const FailureOr<Value> bits = Draw(site, FullInt, Unsigned(site.b, hlo::BitWidth(element)));
  if (failed(bits)) return mlir::failure();
  const Value range = site.b.Bitcast(site.b.Sub(*high, *low), ElementTypeOf(*bits));
  return site.b.Add(*low, site.b.Bitcast(site.b.Rem(*bits, range), element));
}

// Inverts each row's cumulative distribution. Classes whose logits are not finite take no part.
Lowered LowerMultinomial(const Site& site) {
  const FailureOr<int64_t> samples = site.KnownInt(1);
  const FailureOr<Stream> stream = SeededStream(site, 2);
  const FailureOr<Type> type = site.IndexType("output_dtype", 64);
  if (failed(samples) || failed(stream) || failed(type) || failed(site.CheckRank(0, 2, 2))) {
    return mlir::failure();
  }
  HloBuilder& b = site.b;
  const int64_t rows = ShapeOf(site.inputs[0])[0];
  const int64_t classes = ShapeOf(site.inputs[0])[1];
  if (classes == 0) return site.Error() << "has no classes to choose from";
  if (failed(site.CheckShape({rows, *samples, classes}))) return mlir::failure();

  Expr logits = Reshape(ToF64(InputExpr(site, 0)), {rows, 1, classes});
  logits = Where(hlo::math::IsFinite(logits), logits, -INFINITY);
  const Expr weights = hlo::math::Exp(logits - MaxOver(logits, 2, -INFINITY));
  const Expr totals(
      b, hlo::Accumulate(b, weights.value(), b.Scalar(weights.element(), 0), {.dimension = 2},
                         [&](Value p, Value q) { return b.Add(p, q); }));
  const Expr uniform = Uniform(*stream, rows * *samples, weights.element());
  const Expr goals = Reshape(uniform, {rows, *samples, 1}) * Slice(totals, 2, classes - 1, classes);
  return b.Sum(Cast(~(goals < totals), *type).value(), 2);
}

// These have rows so that dropout and noise may stay in a branch that is never taken.
Lowered RefuseHiddenState(const Site& site) {
  mlir::InFlightDiagnostic error = site.Error();
  error << "is not supported where it can run, since it has hidden state";
  error.attachNote() << "use a stateless op or tf.random.Generator, or turn its branch off with "
                        "--constant";
  return error;
}

constexpr Lowering kLowerings[] = {
    {"RandomStandardNormal", "i", RefuseHiddenState},
    {"RandomUniform", "i", RefuseHiddenState},
    {"RngReadAndSkip", "wij", LowerReadAndSkip},
    {"StatelessMultinomial", "rij", LowerMultinomial},
    {"StatelessRandomGetAlg", "", LowerGetAlg},
    {"StatelessRandomGetKeyCounter", "i", LowerGetKeyCounter, "key counter"},
    {"StatelessRandomGetKeyCounterAlg", "i", LowerGetKeyCounter, "key counter alg"},
    {"StatelessRandomNormal", "ij", LowerFloats<Normal>},
    {"StatelessRandomNormalV2", "ijjk", LowerFloats<Normal>},
    {"StatelessRandomUniform", "ij", LowerFloats<Uniform>},
    {"StatelessRandomUniformFullInt", "ij", LowerFullInt},
    {"StatelessRandomUniformFullIntV2", "ijjk", LowerFullInt},
    {"StatelessRandomUniformInt", "ijll", LowerUniformInt},
    {"StatelessRandomUniformIntV2", "ijjkll", LowerUniformInt},
    {"StatelessRandomUniformV2", "ijjk", LowerFloats<Uniform>},
    {"StatelessTruncatedNormal", "ij", LowerFloats<TruncatedNormal>},
    {"StatelessTruncatedNormalV2", "ijjk", LowerFloats<TruncatedNormal>},
};

}  // namespace

llvm::ArrayRef<Lowering> RandomLowerings() { return kLowerings; }

}  // namespace graphcc::tf
