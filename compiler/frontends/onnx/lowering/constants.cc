// Ops whose outputs follow from attributes and shapes.

#include "hlo/literal/constants.h"

#include <algorithm>
#include <cmath>

#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/float_vector.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::onnx {
namespace {

using mlir::RankedTensorType;

Lowered LowerConstant(const Site& site) {
  hlo::HloBuilder& b = site.b;
  if (site.attributes.size() != 1) {
    return site.Error() << "must have exactly one value, but has " << site.attributes.size();
  }
  const llvm::StringRef name = site.attributes.begin()->first();
  if (name.starts_with("value_string"))
    return site.Error() << "holds strings, which are not supported";
  if (name == "value_int") return b.I64(site.Int(name));
  if (name == "value_ints") return b.IntVector(b.getI64Type(), site.Ints(name));
  if (name == "value_float") return b.Scalar(b.getF32Type(), site.Float(name));
  if (name == "value_floats") return hlo::FloatVector(b, b.getF32Type(), site.FloatList(name));
  return hlo::CreateConstant(b, b.getLoc(), site.Tensor(name));
}

Lowered LowerConstantOfShape(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = site.KnownInts(0);
  if (failed(shape) || failed(site.CheckShape(*shape))) return mlir::failure();
  if (!site.Has("value")) return b.Splat(RankedTensorType::get(*shape, b.getF32Type()), 0);
  const hlo::Literal value = site.Tensor("value");
  if (value.num_elements() != 1) {
    return site.Error() << "needs a value of one element, but has "
                        << hlo::FormatType(value.type());
  }
  return hlo::CreateSplat(b, b.getLoc(), RankedTensorType::get(*shape, value.element_type()),
                          value.WithType(b.ScalarOf(value.element_type())));
}

Lowered LowerShape(const Site& site) {
  const Ints shape = ShapeOf(site.inputs[0]);
  const int64_t rank = std::ssize(shape);
  const auto bound = [&](int64_t axis) {
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const int64_t start = bound(site.Int("start"));
  const int64_t end = std::max(start, bound(site.Int("end", rank)));
  return site.b.IntVector(site.b.getI64Type(), shape.slice(start, end - start));
}

Lowered LowerSize(const Site& site) { return site.b.I64(hlo::Product(ShapeOf(site.inputs[0]))); }

// These two give more than any tensor holds for a range that never ends.
int64_t RangeLength(int64_t start, int64_t limit, int64_t delta) {
  if (delta == 0) return INT64_MAX;
  if (delta > 0 ? limit <= start : limit >= start) return 0;
  const uint64_t distance = static_cast<uint64_t>(std::max(start, limit)) - std::min(start, limit);
  const uint64_t steps = llvm::divideCeil(distance, llvm::AbsoluteValue(delta));
  return static_cast<int64_t>(std::min<uint64_t>(steps, INT64_MAX));
}

int64_t RangeLength(double start, double limit, double delta) {
  const double steps = std::ceil((limit - start) / delta);
  return delta != 0 && steps <= 0x1p62 ? static_cast<int64_t>(std::max(steps, 0.0)) : INT64_MAX;
}

// `known` is KnownInt or KnownFloat.
template <typename T>
FailureOr<int64_t> RangeLength(const Site& site,
                               FailureOr<T> (lowering::Site::*known)(size_t, T) const) {
  llvm::SmallVector<T, 3> numbers;
  for (size_t input = 0; input < 3; ++input) {
    const FailureOr<T> number = (site.*known)(input, 0);
    if (failed(number)) return mlir::failure();
    numbers.push_back(*number);
  }
  const int64_t length = RangeLength(numbers[0], numbers[1], numbers[2]);
  if (length <= hlo::kMaxElements) return length;
  return site.Error() << "takes too many steps from " << numbers[0] << " to " << numbers[1]
                      << " by " << numbers[2];
}

Lowered LowerRange(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const mlir::Type element = ElementTypeOf(site.inputs[0]);
  const FailureOr<int64_t> length = hlo::IsFloat(element) ? RangeLength(site, &Site::KnownFloat)
                                                          : RangeLength(site, &Site::KnownInt);
  const bool is_narrow = element.isF16() || element.isBF16();
  const FailureOr<mlir::Type> wide = is_narrow ? site.ElementType("stash_type", element) : element;
  if (failed(length) || failed(wide)) return mlir::failure();
  if (is_narrow && !hlo::IsFloat(*wide)) return site.Error() << "cannot count in " << *wide;
  const auto number = [&](size_t input) {
    return b.Convert(b.Reshape(site.inputs[input], {}), *wide);
  };
  const Value steps = b.Iota(RankedTensorType::get(*length, *wide), 0);
  return b.Convert(b.Add(number(0), b.Mul(steps, number(2))), element);
}

Lowered LowerEyeLike(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<mlir::Type> element = site.ElementType("dtype", ElementTypeOf(site.inputs[0]));
  if (failed(element) || failed(site.CheckRank(0, 2, 2))) return mlir::failure();
  const RankedTensorType type = hlo::TensorTypeOf(site.inputs[0]).clone(b.getI64Type());
  return b.Convert(b.Eq(b.Sub(b.Iota(type, 1), b.Iota(type, 0)), b.I64(site.Int("k"))), *element);
}

constexpr Lowering kLowerings[] = {
    {"Constant", LowerConstant}, {"ConstantOfShape", LowerConstantOfShape},
    {"EyeLike", LowerEyeLike},   {"Range", LowerRange},
    {"Shape", LowerShape},       {"Size", LowerSize},
};

}  // namespace

llvm::ArrayRef<Lowering> ConstantLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
