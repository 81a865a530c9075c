#include "hlo/builder/resize.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "hlo/builder/float_vector.h"
#include "hlo/builder/indexing.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

// More taps than this are summed by a reduce, and fewer by a chain of additions.
constexpr int64_t kMaxUnrolledTaps = 8;

Dims WithSize(DimsRef shape, int64_t dimension, int64_t size) {
  Dims result(shape);
  result[dimension] = size;
  return result;
}

Dims WithInserted(DimsRef shape, int64_t dimension, int64_t size) {
  return Join(shape.take_front(dimension), Dims{size}, shape.drop_front(dimension));
}

bool Follows(DimsRef sources, llvm::function_ref<int64_t(int64_t)> formula) {
  return llvm::all_of(llvm::seq(std::ssize(sources)),
                      [&](int64_t i) { return sources[i] == formula(i); });
}

Value Repeat(HloBuilder& b, Value x, int64_t dimension, int64_t count) {
  const Value copies = b.Broadcast(x, WithInserted(ShapeOf(x), dimension + 1, count),
                                   DimensionsExcept(RankOf(x) + 1, dimension + 1));
  return b.Reshape(copies, WithSize(ShapeOf(x), dimension, ShapeOf(x)[dimension] * count));
}

double KernelAt(const ResizeFilter& filter, double offset) {
  const double t = std::abs(offset) / filter.stretch;
  if (filter.kernel == ResizeFilter::Kernel::kLinear) return std::max(1 - t, 0.0);
  const double a = filter.cubic_coefficient;
  if (t <= 1) return ((a + 2) * t - (a + 3)) * t * t + 1;
  return t < 2 ? a * (t - 1) * (t - 2) * (t - 2) : 0;
}

// Both lists are [tap, place].
struct Taps {
  int64_t count;
  std::vector<int64_t> sources;
  std::vector<double> weights;
};

// A short blend repeats its last source, with no weight.
Taps Tabulate(llvm::ArrayRef<Blend> blends) {
  size_t count = 1;
  for (const Blend& blend : blends) count = std::max(count, blend.size());
  Taps taps{static_cast<int64_t>(count), {}, {}};
  for (size_t tap = 0; tap < count; ++tap) {
    for (const Blend& blend : blends) {
      taps.sources.push_back(blend.empty() ? 0 : blend[std::min(tap, blend.size() - 1)].source);
      taps.weights.push_back(tap < blend.size() ? blend[tap].weight : 0);
    }
  }
  return taps;
}

// Element `i` of the result is weights[i] * x[i].
Value Scale(HloBuilder& b, Value x, int64_t dimension, llvm::ArrayRef<double> weights) {
  const Value factors = FloatVector(b, ElementTypeOf(x), weights);
  return b.Mul(x, b.Broadcast(factors, ShapeOf(x), dimension));
}

// Element `i` of the result is weights[i] * x[sources[i]].
Value Weigh(HloBuilder& b, Value x, int64_t dimension, DimsRef sources,
            llvm::ArrayRef<double> weights) {
  return Scale(b, ResizeNearest(b, x, dimension, sources), dimension, weights);
}

}  // namespace

Value ResizeNearest(HloBuilder& b, Value x, int64_t dimension, DimsRef sources) {
  if (sources.empty()) return b.SliceInDim(x, dimension, 0, 0);
  const int64_t size = ShapeOf(x)[dimension];
  const Dims inside = llvm::map_to_vector(
      sources, [&](int64_t source) { return std::clamp<int64_t>(source, 0, size - 1); });

  const int64_t step = inside.size() > 1 ? inside[1] - inside[0] : 1;
  if (step > 0 && Follows(inside, [&](int64_t i) { return inside[0] + i * step; })) {
    return b.SliceInDim(x, dimension, inside.front(), inside.back() + 1, step);
  }
  const int64_t copies = std::ssize(inside) / size;
  if (copies * size == std::ssize(inside) &&
      Follows(inside, [&](int64_t i) { return i / copies; })) {
    return Repeat(b, x, dimension, copies);
  }
  return Take(b, x, b.IntVector(IndexTypeFor(b, size), inside), dimension);
}

Value Resample(HloBuilder& b, Value x, int64_t dimension, llvm::ArrayRef<Blend> blends) {
  const int64_t length = std::ssize(blends);
  const Taps taps = Tabulate(blends);
  if (taps.count > kMaxUnrolledTaps) {
    const Dims shape = WithInserted(WithSize(ShapeOf(x), dimension, length), dimension, taps.count);
    return b.Sum(b.Reshape(Weigh(b, x, dimension, taps.sources, taps.weights), shape), dimension);
  }
  Value sum;
  for (int64_t tap = 0; tap < taps.count; ++tap) {
    const Value term = Weigh(b, x, dimension, DimsRef(taps.sources).slice(tap * length, length),
                             llvm::ArrayRef(taps.weights).slice(tap * length, length));
    sum = sum ? b.Add(sum, term) : term;
  }
  return sum;
}

std::vector<Blend> BlendsAt(llvm::ArrayRef<double> places, int64_t size,
                            const ResizeFilter& filter) {
  const auto count = static_cast<int64_t>(std::ceil(2 * filter.radius()));
  std::vector<Blend> blends(places.size());
  for (auto [place, blend] : llvm::zip_equal(places, blends)) {
    const auto first = static_cast<int64_t>(std::floor(place - filter.radius())) + 1;
    double total = 0;
    for (int64_t source = first; source < first + count; ++source) {
      const bool excluded = filter.exclude_outside && (source < 0 || source >= size);
      const double weight = excluded ? 0 : KernelAt(filter, static_cast<double>(source) - place);
      blend.push_back({source, weight});
      total += weight;
    }
    if (total == 0) continue;
    for (WeightedSource& tap : blend) tap.weight /= total;
  }
  return blends;
}

Value Interpolate(HloBuilder& b, Value x, int64_t dimension, llvm::ArrayRef<double> places,
                  const ResizeFilter& filter) {
  return Resample(b, x, dimension, BlendsAt(places, ShapeOf(x)[dimension], filter));
}

Value Lerp(HloBuilder& b, Value x, int64_t dimension, llvm::ArrayRef<double> places) {
  Dims below;
  Dims above;
  std::vector<double> fractions;
  for (const double place : places) {
    below.push_back(static_cast<int64_t>(std::floor(place)));
    above.push_back(static_cast<int64_t>(std::ceil(place)));
    fractions.push_back(place - std::floor(place));
  }
  const Value start = ResizeNearest(b, x, dimension, below);
  const Value rise = b.Sub(ResizeNearest(b, x, dimension, above), start);
  return b.Add(start, Scale(b, rise, dimension, fractions));
}

// Only an inner dimension has scattered loads, so it is resized while the tensor is smallest: after
// the others have shrunk, and before they grow.
Dims ResizeOrder(DimsRef from, DimsRef to) {
  Dims shrinking;
  Dims growing;
  for (int64_t d = 0; d < std::ssize(from); ++d)
    (to[d] < from[d] ? shrinking : growing).push_back(d);
  return Join(shrinking, llvm::reverse(growing));
}

}  // namespace graphcc::hlo
