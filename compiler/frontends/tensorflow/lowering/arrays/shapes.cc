// Ops that compute with shapes and axes, or make a tensor from them.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "compiler/frontends/tensorflow/lowering/arrays/distance.h"
#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/reductions.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::tf {
namespace {

using mlir::RankedTensorType;

FailureOr<Value> SizeVector(const Site& site, Ints sizes) {
  const FailureOr<mlir::Type> type = site.IndexType("out_type");
  if (failed(type)) return mlir::failure();
  for (const int64_t size : sizes) {
    if (llvm::isIntN(hlo::BitWidth(*type), size)) continue;
    return site.Error() << "cannot give the size " << size << " as " << *type;
  }
  return site.b.IntVector(*type, sizes);
}

Lowered LowerShape(const Site& site) {
  Values shapes;
  for (const Value x : site.inputs) {
    const FailureOr<Value> shape = SizeVector(site, ShapeOf(x));
    if (failed(shape)) return mlir::failure();
    shapes.push_back(*shape);
  }
  return shapes;
}

Lowered LowerSize(const Site& site) {
  const FailureOr<Value> size = SizeVector(site, hlo::Product(ShapeOf(site.inputs[0])));
  if (failed(size)) return mlir::failure();
  return site.b.Reshape(*size, {});
}

Lowered LowerRank(const Site& site) { return site.b.I32(RankOf(site.inputs[0])); }

struct ShapePair {
  Dims shapes[2];
  Dims common;
};

FailureOr<ShapePair> KnownShapePair(const Site& site) {
  const FailureOr<Dims> first = site.KnownShape(0);
  const FailureOr<Dims> second = failed(first) ? first : site.KnownShape(1);
  if (failed(second)) return mlir::failure();
  if (const std::optional<Dims> common = hlo::BroadcastShape(*first, *second)) {
    return ShapePair{{*first, *second}, *common};
  }
  return site.Error() << "cannot broadcast the shapes " << FormatInts(*first) << " and "
                      << FormatInts(*second) << " together";
}

Lowered LowerBroadcastArgs(const Site& site) {
  const FailureOr<ShapePair> pair = KnownShapePair(site);
  if (failed(pair)) return mlir::failure();
  return site.b.IntVector(ElementTypeOf(site.inputs[0]), pair->common);
}

// The axes to sum each gradient over: all of size 1, unless the shapes are equal.
Lowered LowerBroadcastGradientArgs(const Site& site) {
  const FailureOr<ShapePair> pair = KnownShapePair(site);
  if (failed(pair)) return mlir::failure();
  Values results;
  for (const Dims& shape : pair->shapes) {
    const Dims aligned = hlo::Join(Dims(pair->common.size() - shape.size(), 1), shape);
    Dims axes;
    for (const auto [axis, size] : llvm::enumerate(aligned)) {
      if (size == 1 && pair->shapes[0] != pair->shapes[1]) axes.push_back(axis);
    }
    results.push_back(site.b.IntVector(ElementTypeOf(site.inputs[0]), axes));
  }
  return results;
}

Lowered LowerConcatOffset(const Site& site) {
  if (failed(site.CheckRank(1, 1, 1)) || failed(site.KnownShape(1))) return mlir::failure();
  Dims offset(ShapeOf(site.inputs[1])[0]);
  const FailureOr<int64_t> axis = site.KnownAxis(0, std::ssize(offset));
  if (failed(axis)) return mlir::failure();
  Values offsets;
  for (size_t input = 1; input < site.inputs.size(); ++input) {
    const FailureOr<Dims> shape = site.KnownShape(input);
    if (failed(shape) || failed(site.CheckInputShape(input, std::ssize(offset)))) {
      return mlir::failure();
    }
    offsets.push_back(site.b.IntVector(ElementTypeOf(site.inputs[1]), offset));
    offset[*axis] += (*shape)[*axis];
    if (failed(site.CheckShape(offset))) return mlir::failure();
  }
  return offsets;
}

Lowered LowerFill(const Site& site) {
  const FailureOr<Dims> shape = site.KnownShape(0);
  const FailureOr<Value> value = site.ScalarInput(1);
  if (failed(shape) || failed(value)) return mlir::failure();
  return site.b.Broadcast(*value, *shape, {});
}

Lowered LowerEmpty(const Site& site) {
  const FailureOr<Dims> shape = site.KnownShape(0);
  const FailureOr<mlir::Type> element = site.ElementType("dtype");
  if (failed(shape) || failed(element)) return mlir::failure();
  return site.b.Splat(RankedTensorType::get(*shape, *element), 0);
}

// start, start + step, ...
Value Progression(hlo::HloBuilder& b, Value start, Value step, int64_t length) {
  const Value first = hlo::AtLeastF32(b, start);
  const Value steps = b.Iota(RankedTensorType::get(length, ElementTypeOf(first)), 0);
  return b.Convert(b.Add(first, b.Mul(steps, hlo::AtLeastF32(b, step))), ElementTypeOf(start));
}

// These two are negative for a range that never ends.

FailureOr<int64_t> CountIntegers(const Site& site) {
  const FailureOr<int64_t> delta = site.KnownInt(2);
  if (failed(delta)) return mlir::failure();
  std::optional<int64_t> distance = FindDistance(site, site.inputs[0], site.inputs[1], 0);
  if (!distance) {
    const FailureOr<int64_t> start = site.KnownInt(0);
    const FailureOr<int64_t> limit = failed(start) ? start : site.KnownInt(1);
    if (failed(limit)) return mlir::failure();
    distance = static_cast<int64_t>(static_cast<uint64_t>(*limit) - *start);
  }
  if (*delta == 0 || (*distance != 0 && (*distance < 0) != (*delta < 0))) return int64_t{-1};
  return static_cast<int64_t>(
      llvm::divideCeil(llvm::AbsoluteValue(*distance), llvm::AbsoluteValue(*delta)));
}

// The quotient is rounded to the range's own type, which decides whether 0.3 / 0.1 exceeds 3.
FailureOr<int64_t> CountFloats(const Site& site, Value start, Value limit, Value delta) {
  const Value quotient = site.b.Div(site.b.Sub(limit, start), delta);
  const FailureOr<double> steps = site.About(quotient, "start, limit and delta").KnownFloat(0);
  if (failed(steps)) return mlir::failure();
  return *steps >= 0 && *steps < 0x1p62 ? static_cast<int64_t>(std::ceil(*steps)) : -1;
}

Lowered LowerRange(const Site& site) {
  const FailureOr<Value> start = site.ScalarInput(0);
  const FailureOr<Value> limit = site.ScalarInput(1);
  const FailureOr<Value> delta = site.ScalarInput(2);
  if (failed(start) || failed(limit) || failed(delta)) return mlir::failure();
  const FailureOr<int64_t> length = hlo::IsFloat(ElementTypeOf(*start))
                                        ? CountFloats(site, *start, *limit, *delta)
                                        : CountIntegers(site);
  if (failed(length)) return mlir::failure();
  if (*length < 0)
    return site.Error() << "has a delta that never leads from its start to its limit";
  if (failed(site.CheckShape(*length))) return mlir::failure();
  return Progression(site.b, *start, *delta, *length);
}

Lowered LowerLinSpace(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Value> start = site.ScalarInput(0);
  const FailureOr<Value> stop = site.ScalarInput(1);
  const FailureOr<int64_t> count = site.KnownInt(2);
  if (failed(start) || failed(stop) || failed(count) || failed(site.CheckShape(*count))) {
    return mlir::failure();
  }
  if (*count < 2) return b.Broadcast(*start, *count, {});
  const Value step = b.Div(b.Sub(*stop, *start), b.IntLike(*start, *count - 1));
  return b.Concatenate({Progression(b, *start, step, *count - 1), b.Reshape(*stop, 1)}, 0);
}

Lowered LowerInvertPermutation(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  if (failed(site.CheckRank(0, 1, 1))) return mlir::failure();
  const std::optional<hlo::Literal> known = site.Find(x);
  if (known && !std::ranges::is_permutation(IntsOf(*known), hlo::Sequence(0, ShapeOf(x)[0]))) {
    return site.Error() << "needs a permutation, but has " << FormatInts(IntsOf(*known));
  }
  return hlo::PutAlongAxis(b, b.ZerosLike(x), x, b.Iota(hlo::TensorTypeOf(x), 0), 0,
                           hlo::Overwrite);
}

Lowered LowerUnravelIndex(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> sizes = site.KnownShape(1);
  if (failed(sizes) || failed(site.CheckRank(0, 0, 1))) return mlir::failure();
  if (hlo::Product(*sizes) == 0) {
    return site.Error() << "has indices into the empty shape " << FormatInts(*sizes);
  }
  const Dims shape = hlo::Join(Dims{std::ssize(*sizes)}, ShapeOf(site.inputs[0]));
  const auto column = [&](const Dims& values) {
    return b.Broadcast(b.IntVector(b.getI64Type(), values), shape, Dims{0});
  };
  Dims strides;
  for (size_t d = 1; d <= sizes->size(); ++d) {
    strides.push_back(hlo::Product(llvm::ArrayRef(*sizes).drop_front(d)));
  }
  const Value flat = hlo::BroadcastTo(b, b.Convert(site.inputs[0], b.getI64Type()), shape);
  return b.Convert(b.Rem(b.Div(flat, column(strides)), column(*sizes)),
                   ElementTypeOf(site.inputs[0]));
}

// Where each letter of the format `of` is in the format `in`.
FailureOr<Value> FindLetters(const Site& site, const std::string& of, const std::string& in) {
  Dims places;
  for (const char letter : of) places.push_back(in.find(letter));
  if (of.size() > 5 || !std::ranges::is_permutation(places, hlo::Sequence(0, std::ssize(in)))) {
    return site.Error() << "cannot convert between the formats '" << of << "' and '" << in << "'";
  }
  return site.b.IntVector(ElementTypeOf(site.inputs[0]), places);
}

Lowered LowerDataFormatDimMap(const Site& site) {
  const FailureOr<Value> places =
      FindLetters(site, site.String("src_format", "NHWC"), site.String("dst_format", "NCHW"));
  if (failed(places)) return mlir::failure();
  return hlo::Take(site.b, *places, hlo::WrapIndices(site.b, site.inputs[0], ShapeOf(*places)), 0);
}

// The input has an entry for each dimension, or only for the spatial ones.
Lowered LowerDataFormatVecPermute(const Site& site) {
  if (failed(site.CheckRank(0, 1, 2))) return mlir::failure();
  const Value x = site.inputs[0];
  std::string from = site.String("src_format", "NHWC");
  std::string to = site.String("dst_format", "NCHW");
  if (ShapeOf(x)[0] == std::ssize(from) - 2) {
    for (std::string* format : {&from, &to}) {
      std::erase_if(*format, [](char letter) { return letter == 'N' || letter == 'C'; });
    }
  }
  const FailureOr<Value> places = FindLetters(site, to, from);
  if (failed(places) ||
      failed(site.CheckInputShape(0, hlo::Join(ShapeOf(*places), ShapeOf(x).drop_front())))) {
    return mlir::failure();
  }
  return hlo::Take(site.b, x, *places, 0);
}

constexpr Lowering kLowerings[] = {
    {"BroadcastArgs", "ii", LowerBroadcastArgs},
    {"BroadcastGradientArgs", "ii", LowerBroadcastGradientArgs, "r0 r1"},
    {"ConcatOffset", "ij+", LowerConcatOffset},
    {"DataFormatDimMap", "i", LowerDataFormatDimMap},
    {"DataFormatVecPermute", "i", LowerDataFormatVecPermute},
    {"Empty", "i", LowerEmpty},
    {"Fill", "ia", LowerFill},
    {"InvertPermutation", "i", LowerInvertPermutation},
    {"LinSpace", "ffi", LowerLinSpace},
    {"Range", "rrr", LowerRange},
    {"Rank", "a", LowerRank},
    {"Shape", "a", LowerShape},
    {"ShapeN", "a+", LowerShape},
    {"Size", "a", LowerSize},
    {"UnravelIndex", "ii", LowerUnravelIndex},
};

}  // namespace

llvm::ArrayRef<Lowering> ShapeLowerings() { return kLowerings; }

}  // namespace graphcc::tf
