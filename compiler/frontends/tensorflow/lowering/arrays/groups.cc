#include "compiler/frontends/tensorflow/lowering/arrays/groups.h"

#include "hlo/builder/indexing.h"
#include "hlo/builder/reductions.h"
#include "hlo/builder/slices.h"
#include "hlo/ir/dims.h"

namespace graphcc::tf {
namespace {

using hlo::ElementTypeOf;
using hlo::HloBuilder;
using hlo::RankOf;
using hlo::ShapeOf;
using mlir::Value;
using Ints = llvm::ArrayRef<int64_t>;
using enum GroupReduction;

Value AsPlaces(HloBuilder& b, Value ids) { return hlo::InsertDimension(b, ids, RankOf(ids)); }

template <typename Op>
Value Combine(HloBuilder& b, Value data, Value places, Ints groups, Value initial) {
  const hlo::Dims shape = hlo::Join(groups, ShapeOf(data).drop_front(RankOf(places) - 1));
  if (groups.empty()) return b.Reduce<Op>(data, initial, hlo::Sequence(0, RankOf(places) - 1));
  return hlo::ScatterNd(b, b.Broadcast(initial, shape, {}), places, data,
                        [&](Value old, Value update) { return b.Binary<Op>(old, update); });
}

// The size of the group that each element of `result` is for.
Value Sizes(HloBuilder& b, Value places, Value result) {
  const int64_t rank = ShapeOf(places).back();
  const Value ones = b.Broadcast(b.I32(1), ShapeOf(places).drop_back(), {});
  const Value sizes =
      Combine<hlo::AddOp>(b, ones, places, ShapeOf(result).take_front(rank), b.I32(0));
  return b.Broadcast(sizes, ShapeOf(result), hlo::Sequence(0, rank));
}

Value Divide(HloBuilder& b, Value sums, Value places, GroupReduction reduction) {
  if (reduction != kMean && reduction != kSqrtN) return sums;
  const Value wide = hlo::IsInteger(ElementTypeOf(sums)) && hlo::BitWidth(ElementTypeOf(sums)) < 32
                         ? b.Convert(sums, b.getI32Type())
                         : hlo::AtLeastF32(b, sums);
  const Value sizes = b.Convert(b.Max(Sizes(b, places, sums), b.I32(1)), ElementTypeOf(wide));
  return b.Convert(b.Div(wide, reduction == kMean ? sizes : b.Sqrt(sizes)), ElementTypeOf(sums));
}

template <typename Op>
Value Extreme(HloBuilder& b, Value data, Value places, Ints groups, bool is_zero_if_empty) {
  constexpr bool kIsMax = std::is_same_v<Op, hlo::MaxOp>;
  const mlir::Type element = ElementTypeOf(data);
  Value initial = kIsMax ? hlo::LowestValue(b, element) : hlo::HighestValue(b, element);
  if (auto real = mlir::dyn_cast<mlir::FloatType>(element); real && !is_zero_if_empty) {
    initial = b.Scalar(
        element, llvm::APFloat::getLargest(real.getFloatSemantics(), kIsMax).convertToDouble());
  }
  const Value result = Combine<Op>(b, data, places, groups, initial);
  if (!is_zero_if_empty) return result;
  return b.Select(b.Gt(Sizes(b, places, result), b.I32(0)), result, b.ZerosLike(result));
}

}  // namespace

Value ReduceGroups(HloBuilder& b, Value data, Value places, Ints groups, GroupReduction reduction) {
  const mlir::Type element = ElementTypeOf(data);
  switch (reduction) {
    case kMin:
    case kMinOrZero:
      return Extreme<hlo::MinOp>(b, data, places, groups, reduction == kMinOrZero);
    case kMax:
    case kMaxOrZero:
      return Extreme<hlo::MaxOp>(b, data, places, groups, reduction == kMaxOrZero);
    case kProduct:
      return Combine<hlo::MulOp>(b, data, places, groups, b.Scalar(element, 1));
    default:
      data = hlo::AtLeastF32(b, data);
      data = Combine<hlo::AddOp>(b, data, places, groups, b.Scalar(ElementTypeOf(data), 0));
      return b.Convert(Divide(b, data, places, reduction), element);
  }
}

Value ReduceSegments(HloBuilder& b, Value data, Value ids, int64_t count,
                     GroupReduction reduction) {
  return ReduceGroups(b, data, AsPlaces(b, ids), count, reduction);
}

Value DivideBySizes(HloBuilder& b, Value sums, Value ids, GroupReduction reduction) {
  return Divide(b, sums, AsPlaces(b, ids), reduction);
}

}  // namespace graphcc::tf
