#include "hlo/builder/builder.h"

#include <bit>
#include <cstdint>
#include <utility>

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/literal.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

// A literal of `type`, converted from 64-bit `words` that hold elements of type `source`.
Literal ConvertWords(DimsRef words, mlir::Type source, mlir::RankedTensorType type) {
  const ScalarType from(source);
  const ScalarType to(type.getElementType());
  MutableLiteral literal(type);
  for (const auto [index, word] : llvm::enumerate(words)) {
    const Scalar element = Convert(Scalar{static_cast<uint64_t>(word)}, from, to);
    to.Store(element, literal.bytes(), static_cast<int64_t>(index));
  }
  return std::move(literal).Finish();
}

}  // namespace

Value HloBuilder::Splat(mlir::RankedTensorType type, double value) {
  const Literal scalar =
      ConvertWords(std::bit_cast<int64_t>(value), getF64Type(), ScalarOf(type.getElementType()));
  return CreateSplat(*this, getLoc(), type, scalar);
}

Value HloBuilder::IntSplat(mlir::RankedTensorType type, int64_t value) {
  const Literal scalar = ConvertWords(value, getI64Type(), ScalarOf(type.getElementType()));
  return CreateSplat(*this, getLoc(), type, scalar);
}

Value HloBuilder::IntVector(mlir::Type element, DimsRef values) {
  const auto type = mlir::RankedTensorType::get(static_cast<int64_t>(values.size()), element);
  return CreateConstant(*this, getLoc(), ConvertWords(values, getI64Type(), type));
}

Value HloBuilder::Iota(mlir::RankedTensorType type, int64_t dimension) {
  return create<IotaOp>(type, dimension);
}

Value HloBuilder::Compare(Value x, Value y, ComparisonDirection direction, ComparisonType order) {
  x = BroadcastLike(x, y);
  return create<CompareOp>(x, BroadcastLike(y, x), direction, order);
}

Value HloBuilder::Select(Value pred, Value on_true, Value on_false) {
  on_true = BroadcastLike(BroadcastLike(on_true, on_false), pred);
  return create<SelectOp>(pred, on_true, BroadcastLike(on_false, on_true));
}

Value HloBuilder::Clamp(Value min, Value x, Value max) {
  return create<ClampOp>(min, BroadcastLike(BroadcastLike(x, min), max), max);
}

Value HloBuilder::Convert(Value x, mlir::Type element) {
  if (ElementTypeOf(x) == element) return x;
  return create<ConvertOp>(x, element);
}

Value HloBuilder::Bitcast(Value x, mlir::Type element) {
  if (ElementTypeOf(x) == element) return x;
  const int64_t from = BitWidth(ElementTypeOf(x));
  const int64_t to = BitWidth(element);
  llvm::SmallVector<int64_t> shape(ShapeOf(x));
  if (from > to) shape.push_back(from / to);
  if (from < to) shape.pop_back();
  return create<BitcastConvertOp>(mlir::RankedTensorType::get(shape, element), x);
}

Value HloBuilder::Broadcast(Value x, DimsRef shape, DimsRef dimensions) {
  if (ShapeOf(x) == shape && llvm::is_sorted(dimensions)) return x;
  return create<BroadcastInDimOp>(TensorTypeOf(x).clone(shape), x, dimensions);
}

Value HloBuilder::BroadcastLike(Value x, Value like) {
  return RankOf(x) == 0 ? Broadcast(x, ShapeOf(like), {}) : x;
}

Value HloBuilder::Reshape(Value x, DimsRef shape) {
  if (ShapeOf(x) == shape) return x;
  return create<ReshapeOp>(TensorTypeOf(x).clone(shape), x);
}

Value HloBuilder::Transpose(Value x, DimsRef permutation) {
  if (llvm::is_sorted(permutation)) return x;
  return create<TransposeOp>(x, permutation);
}

Value HloBuilder::Slice(Value x, DimsRef starts, DimsRef limits, DimsRef strides) {
  if (AllAre(starts, 0) && limits == ShapeOf(x) && AllAre(strides, 1)) return x;
  const llvm::SmallVector<int64_t> ones(starts.size(), 1);
  return create<SliceOp>(x, starts, limits, strides.empty() ? DimsRef(ones) : strides);
}

Value HloBuilder::SliceInDim(Value x, int64_t dimension, int64_t start, int64_t limit,
                             int64_t stride) {
  llvm::SmallVector<int64_t> starts(RankOf(x), 0);
  llvm::SmallVector<int64_t> limits(ShapeOf(x));
  llvm::SmallVector<int64_t> strides(RankOf(x), 1);
  starts[dimension] = start;
  limits[dimension] = limit;
  strides[dimension] = stride;
  return Slice(x, starts, limits, strides);
}

Value HloBuilder::Pad(Value x, Value padding_value, DimsRef low, DimsRef high, DimsRef interior) {
  if (AllAre(low, 0) && AllAre(high, 0) && AllAre(interior, 0)) return x;
  const llvm::SmallVector<int64_t> zeros(low.size(), 0);
  return create<PadOp>(x, padding_value, low, high, interior.empty() ? DimsRef(zeros) : interior);
}

Value HloBuilder::Reverse(Value x, DimsRef dimensions) {
  if (AllAre(SelectDimensions(ShapeOf(x), dimensions), 1)) return x;
  return create<ReverseOp>(x, dimensions);
}

Value HloBuilder::Concatenate(ValueRange inputs, int64_t dimension) {
  if (inputs.size() == 1) return inputs[0];
  return create<ConcatenateOp>(inputs, dimension);
}

Value HloBuilder::DynamicSlice(Value x, ValueRange starts, DimsRef sizes) {
  return create<DynamicSliceOp>(x, starts, sizes);
}

Value HloBuilder::DynamicUpdateSlice(Value x, Value update, ValueRange starts) {
  return create<DynamicUpdateSliceOp>(x, update, starts);
}

Values HloBuilder::StartsInDim(int64_t rank, int64_t dimension, Value start) {
  Values starts(rank, rank > 1 ? ZerosLike(start) : start);
  starts[dimension] = start;
  return starts;
}

Value HloBuilder::DynamicSliceInDim(Value x, int64_t dimension, Value start, int64_t size) {
  llvm::SmallVector<int64_t> sizes(ShapeOf(x));
  sizes[dimension] = size;
  return DynamicSlice(x, StartsInDim(RankOf(x), dimension, start), sizes);
}

Value HloBuilder::DynamicUpdateSliceInDim(Value x, Value update, int64_t dimension, Value start) {
  return DynamicUpdateSlice(x, update, StartsInDim(RankOf(x), dimension, start));
}

Value HloBuilder::DotGeneral(Value lhs, Value rhs, DimsRef lhs_batching, DimsRef rhs_batching,
                             DimsRef lhs_contracting, DimsRef rhs_contracting,
                             mlir::Type result_element) {
  llvm::SmallVector<int64_t> shape = SelectDimensions(ShapeOf(lhs), lhs_batching);
  shape.append(
      SelectDimensions(ShapeOf(lhs), DimensionsExcept(RankOf(lhs), lhs_batching, lhs_contracting)));
  shape.append(
      SelectDimensions(ShapeOf(rhs), DimensionsExcept(RankOf(rhs), rhs_batching, rhs_contracting)));
  const auto type =
      mlir::RankedTensorType::get(shape, result_element ? result_element : ElementTypeOf(lhs));
  const auto dimensions = DotDimensionNumbersAttr::get(getContext(), lhs_batching, rhs_batching,
                                                       lhs_contracting, rhs_contracting);
  return create<DotGeneralOp>(type, lhs, rhs, dimensions);
}

Value HloBuilder::MatMul(Value lhs, Value rhs) {
  const int64_t rank = RankOf(lhs);
  const auto batching = llvm::to_vector(llvm::seq<int64_t>(rank - 2));
  return DotGeneral(lhs, rhs, batching, batching, {rank - 1}, {rank - 2});
}

Values HloBuilder::Reduce(ValueRange inputs, ValueRange inits, DimsRef dimensions, ReducerFn body) {
  const DimsRef input_shape = ShapeOf(inputs[0]);
  const auto shape = SelectDimensions(input_shape, DimensionsExcept(RankOf(inputs[0]), dimensions));
  llvm::SmallVector<mlir::Type> result_types;
  for (const Value init : inits) result_types.push_back(TensorTypeOf(init).clone(shape));
  auto reduce = create<ReduceOp>(result_types, inputs, inits, dimensions);

  llvm::SmallVector<mlir::Type> argument_types(inits.getTypes());
  llvm::append_range(argument_types, inits.getTypes());
  BuildRegion(reduce.getBody(), argument_types, [&](ValueRange arguments) {
    return body(arguments.take_front(inits.size()), arguments.drop_front(inits.size()));
  });
  return reduce.getResults();
}

Value HloBuilder::Sum(Value x, DimsRef dimensions) {
  return Reduce<AddOp>(x, Scalar(ElementTypeOf(x), 0), dimensions);
}

Values HloBuilder::While(ValueRange state, PredicateFn condition, RegionFn body) {
  auto loop = create<WhileOp>(state.getTypes(), state);
  BuildRegion(loop.getCond(), state.getTypes(),
              [&](ValueRange arguments) { return Values{condition(arguments)}; });
  BuildRegion(loop.getBody(), state.getTypes(), body);
  return loop.getResults();
}

Values HloBuilder::For(Value count, ValueRange state, StepFn step) {
  Values initial = {ZerosLike(count)};
  llvm::append_range(initial, state);
  Values results = While(
      initial, [&](ValueRange arguments) { return Lt(arguments[0], count); },
      [&](ValueRange arguments) {
        Values next = step(arguments[0], arguments.drop_front());
        next.insert(next.begin(), Add(arguments[0], IntLike(count, 1)));
        return next;
      });
  results.erase(results.begin());
  return results;
}

Values HloBuilder::For(int64_t count, ValueRange state, StepFn step) {
  return For(IntScalar(getIntegerType(llvm::isInt<32>(count) ? 32 : 64), count), state, step);
}

void HloBuilder::BuildRegion(mlir::Region& region, mlir::TypeRange argument_types, RegionFn body) {
  const InsertionGuard guard(*this);
  const llvm::SmallVector<mlir::Location> locations(argument_types.size(), getLoc());
  mlir::Block* block = createBlock(&region, region.end(), argument_types, locations);
  create<ReturnOp>(body(block->getArguments()));
}

}  // namespace graphcc::hlo
