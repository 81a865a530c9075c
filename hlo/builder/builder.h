// Builds HLO so that code reads like the formula that it computes:
//
//   HloBuilder b(op.getLoc(), rewriter);
//   Value softplus = b.Add(b.Max(x, b.ZerosLike(x)), b.Log1p(b.Exp(b.Neg(b.Abs(x)))));
//
// Shapes are static. An invalid op is a bug in the caller, which must check what a model supplies.
// Ops that are not listed here are made with `create`.

#pragma once

#include <cstdint>

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/Value.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::hlo {

class HloBuilder : public mlir::ImplicitLocOpBuilder {
 public:
  using Value = mlir::Value;
  using Values = llvm::SmallVector<mlir::Value>;

  // Callbacks build with this same builder, which points into the region while they run.
  using RegionFn = llvm::function_ref<Values(mlir::ValueRange arguments)>;
  using PredicateFn = llvm::function_ref<Value(mlir::ValueRange arguments)>;
  using ReducerFn =
      llvm::function_ref<Values(mlir::ValueRange accumulators, mlir::ValueRange elements)>;
  using StepFn = llvm::function_ref<Values(Value index, mlir::ValueRange state)>;

  // Inserts where `builder` does, and tells its listener: a rewriter hears of every new op.
  HloBuilder(mlir::Location loc, const mlir::OpBuilder& builder)
      : ImplicitLocOpBuilder(loc, builder) {}
  // Inserts before `op`, with its location.
  explicit HloBuilder(mlir::Operation* op) : ImplicitLocOpBuilder(op->getLoc(), op) {}
  // Has no insertion point yet.
  explicit HloBuilder(mlir::Location loc) : ImplicitLocOpBuilder(loc, loc.getContext()) {}

  // Constants, of any element type. A value is converted as `convert` would: a float is rounded or
  // truncated, and an integer wraps around, so -1 sets every bit.
  Value Splat(mlir::RankedTensorType type, double value);
  Value Scalar(mlir::Type element, double value) { return Splat(ScalarOf(element), value); }
  Value Like(Value x, double value) { return Splat(TensorTypeOf(x), value); }
  Value ZerosLike(Value x) { return Like(x, 0); }
  Value IntSplat(mlir::RankedTensorType type, int64_t value);
  Value IntScalar(mlir::Type element, int64_t value) { return IntSplat(ScalarOf(element), value); }
  Value IntLike(Value x, int64_t value) { return IntSplat(TensorTypeOf(x), value); }
  Value I32(int32_t value) { return IntScalar(getI32Type(), value); }
  Value I64(int64_t value) { return IntScalar(getI64Type(), value); }
  Value IntVector(mlir::Type element, DimsRef values);
  Value Iota(mlir::RankedTensorType type, int64_t dimension);

  // Element-wise ops of several operands. A rank-0 operand is broadcast to the others' shape.
  template <typename Op>
  Value Binary(Value x, Value y) {
    x = BroadcastLike(x, y);
    return create<Op>(x, BroadcastLike(y, x));
  }
  Value Add(Value x, Value y) { return Binary<AddOp>(x, y); }
  Value Sub(Value x, Value y) { return Binary<SubtractOp>(x, y); }
  Value Mul(Value x, Value y) { return Binary<MulOp>(x, y); }
  Value Div(Value x, Value y) { return Binary<DivOp>(x, y); }
  Value Rem(Value x, Value y) { return Binary<RemOp>(x, y); }
  Value Pow(Value x, Value y) { return Binary<PowOp>(x, y); }
  Value Atan2(Value y, Value x) { return Binary<Atan2Op>(y, x); }
  Value Max(Value x, Value y) { return Binary<MaxOp>(x, y); }
  Value Min(Value x, Value y) { return Binary<MinOp>(x, y); }
  Value And(Value x, Value y) { return Binary<AndOp>(x, y); }
  Value Or(Value x, Value y) { return Binary<OrOp>(x, y); }
  Value Xor(Value x, Value y) { return Binary<XorOp>(x, y); }
  Value ShiftLeft(Value x, Value n) { return Binary<ShiftLeftOp>(x, n); }
  Value ShiftRightLogical(Value x, Value n) { return Binary<ShiftRightLogicalOp>(x, n); }
  Value ShiftRightArithmetic(Value x, Value n) { return Binary<ShiftRightArithmeticOp>(x, n); }
  Value Complex(Value real, Value imag) { return Binary<ComplexOp>(real, imag); }

  Value Compare(Value x, Value y, ComparisonDirection direction,
                ComparisonType order = ComparisonType::NOTYPE);
  Value Eq(Value x, Value y) { return Compare(x, y, ComparisonDirection::EQ); }
  Value Ne(Value x, Value y) { return Compare(x, y, ComparisonDirection::NE); }
  Value Lt(Value x, Value y) { return Compare(x, y, ComparisonDirection::LT); }
  Value Le(Value x, Value y) { return Compare(x, y, ComparisonDirection::LE); }
  Value Gt(Value x, Value y) { return Compare(x, y, ComparisonDirection::GT); }
  Value Ge(Value x, Value y) { return Compare(x, y, ComparisonDirection::GE); }
  Value Select(Value pred, Value on_true, Value on_false);
  Value Clamp(Value min, Value x, Value max);

  // Element-wise ops of one operand.
  Value Not(Value x) { return create<NotOp>(x); }
  Value Neg(Value x) { return create<NegOp>(x); }
  Value Abs(Value x) { return create<AbsOp>(x); }
  Value Sign(Value x) { return create<SignOp>(x); }
  Value Square(Value x) { return Mul(x, x); }
  Value Floor(Value x) { return create<FloorOp>(x); }
  Value Ceil(Value x) { return create<CeilOp>(x); }
  Value Round(Value x) { return create<RoundOp>(x); }
  Value RoundNearestEven(Value x) { return create<RoundNearestEvenOp>(x); }
  Value Sqrt(Value x) { return create<SqrtOp>(x); }
  Value Rsqrt(Value x) { return create<RsqrtOp>(x); }
  Value Cbrt(Value x) { return create<CbrtOp>(x); }
  Value Exp(Value x) { return create<ExpOp>(x); }
  Value Expm1(Value x) { return create<Expm1Op>(x); }
  Value Log(Value x) { return create<LogOp>(x); }
  Value Log1p(Value x) { return create<Log1pOp>(x); }
  Value Logistic(Value x) { return create<LogisticOp>(x); }
  Value Sin(Value x) { return create<SineOp>(x); }
  Value Cos(Value x) { return create<CosineOp>(x); }
  Value Tan(Value x) { return create<TanOp>(x); }
  Value Tanh(Value x) { return create<TanhOp>(x); }
  Value IsFinite(Value x) { return create<IsFiniteOp>(x); }
  Value IsNan(Value x) { return Ne(x, x); }
  Value PopulationCount(Value x) { return create<PopulationCountOp>(x); }
  Value Real(Value x) { return create<RealOp>(x); }
  Value Imag(Value x) { return create<ImagOp>(x); }

  // Each of these returns `x` itself where the op would be the identity.
  Value Convert(Value x, mlir::Type element);
  Value Bitcast(Value x, mlir::Type element);
  Value Broadcast(Value x, DimsRef shape, DimsRef dimensions);
  Value BroadcastLike(Value x, Value like);  // Changes only an `x` of rank 0.
  Value Reshape(Value x, DimsRef shape);
  Value Transpose(Value x, DimsRef permutation);
  Value Slice(Value x, DimsRef starts, DimsRef limits, DimsRef strides = {});
  Value SliceInDim(Value x, int64_t dimension, int64_t start, int64_t limit, int64_t stride = 1);
  Value Pad(Value x, Value padding_value, DimsRef low, DimsRef high, DimsRef interior = {});
  Value Reverse(Value x, DimsRef dimensions);
  Value Concatenate(mlir::ValueRange inputs, int64_t dimension);

  Value DynamicSlice(Value x, mlir::ValueRange starts, DimsRef sizes);
  Value DynamicUpdateSlice(Value x, Value update, mlir::ValueRange starts);
  // The same, starting at zero in all other dimensions.
  Value DynamicSliceInDim(Value x, int64_t dimension, Value start, int64_t size);
  Value DynamicUpdateSliceInDim(Value x, Value update, int64_t dimension, Value start);

  // The result has the element type of `lhs`, unless `result_element` is given.
  Value DotGeneral(Value lhs, Value rhs, DimsRef lhs_batching, DimsRef rhs_batching,
                   DimsRef lhs_contracting, DimsRef rhs_contracting,
                   mlir::Type result_element = nullptr);
  // [..., m, k] by [..., k, n], where the leading dimensions are equal.
  Value MatMul(Value lhs, Value rhs);

  Values Reduce(mlir::ValueRange inputs, mlir::ValueRange inits, DimsRef dimensions,
                ReducerFn body);
  template <typename Op>
  Value Reduce(Value x, Value init, DimsRef dimensions) {
    const auto body = [&](mlir::ValueRange accumulators, mlir::ValueRange elements) {
      return Values{Binary<Op>(accumulators[0], elements[0])};
    };
    return Reduce(x, init, dimensions, body)[0];
  }
  Value Sum(Value x, DimsRef dimensions);

  // Loops return their final state. Their callbacks may use values from outside.
  Values While(mlir::ValueRange state, PredicateFn condition, RegionFn body);
  // Runs `step` for each index from 0 to `count` - 1. The index is a scalar of the type of `count`,
  // or an i32 if a plain `count` fits in one.
  Values For(Value count, mlir::ValueRange state, StepFn step);
  Values For(int64_t count, mlir::ValueRange state, StepFn step);

  // Fills an op's empty region with a block that returns what `body` does.
  void BuildRegion(mlir::Region& region, mlir::TypeRange argument_types, RegionFn body);

  static mlir::RankedTensorType ScalarOf(mlir::Type element) {
    return mlir::RankedTensorType::get({}, element);
  }

 private:
  Values StartsInDim(int64_t rank, int64_t dimension, Value start);
};

}  // namespace graphcc::hlo
