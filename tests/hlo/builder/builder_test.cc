#include "hlo/builder/builder.h"

#include <cstring>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/evaluator/evaluator.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/literal.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Numbers = std::vector<double>;
using Values = HloBuilder::Values;

class BuilderTest : public testing::Test {
 public:
  BuilderTest() {
    context_.loadDialect<StablehloDialect, mlir::func::FuncDialect>();
    module_ = mlir::ModuleOp::create(b.getLoc());
    b.setInsertionPointToEnd(module_->getBody());
    main_ = b.create<mlir::func::FuncOp>("main", b.getFunctionType({}, {}));
    b.setInsertionPointToEnd(main_.addEntryBlock());
  }

  // [[1, 2, 3], [4, 5, 6]]
  Value Matrix() { return b.Reshape(b.IntVector(b.getF32Type(), {1, 2, 3, 4, 5, 6}), {2, 3}); }

  // The elements of `x`, or none if what has been built is invalid.
  Numbers Run(Value x) {
    const Value result = b.Convert(x, b.getF64Type());
    main_.setFunctionType(b.getFunctionType({}, result.getType()));
    const mlir::OwningOpRef<mlir::func::ReturnOp> end = b.create<mlir::func::ReturnOp>(result);
    if (failed(mlir::verify(*module_))) return {};
    const std::vector<Literal> results = Evaluate(main_, {}).value_or(std::vector<Literal>());
    if (results.empty()) return {};
    Numbers numbers(results[0].num_elements());
    std::memcpy(numbers.data(), results[0].bytes().data(), results[0].bytes().size());
    return numbers;
  }

 private:
  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  mlir::func::FuncOp main_;

 public:
  HloBuilder b{mlir::UnknownLoc::get(&context_)};
};

TEST_F(BuilderTest, ConstantsAreConverted) {
  EXPECT_EQ(Run(b.Scalar(b.getBF16Type(), 257)), Numbers({256}));
  EXPECT_EQ(Run(b.IntScalar(b.getIntegerType(8, /*isSigned=*/false), -1)), Numbers({255}));
  EXPECT_EQ(Run(b.Real(b.Scalar(mlir::ComplexType::get(b.getF32Type()), 1.5))), Numbers({1.5}));
  EXPECT_EQ(Run(b.Bitcast(b.I32(0x00020001), b.getI16Type())), Numbers({1, 2}));
}

TEST_F(BuilderTest, ScalarsAreBroadcast) {
  const Value x = Matrix();
  const Value three = b.Scalar(b.getF32Type(), 3);
  EXPECT_EQ(Run(b.Sub(three, x)), Numbers({2, 1, 0, -1, -2, -3}));
  EXPECT_EQ(Run(b.Select(b.Lt(x, three), three, b.Neg(three))), Numbers({3, 3, -3, -3, -3, -3}));
  EXPECT_EQ(Run(b.Clamp(x, three, b.Like(x, 5))), Numbers({3, 3, 3, 4, 5, 5}));
}

TEST_F(BuilderTest, IdentitiesBuildNothing) {
  const Value x = Matrix();
  EXPECT_TRUE(b.Convert(x, b.getF32Type()) == x);
  EXPECT_TRUE(b.Broadcast(x, {2, 3}, {0, 1}) == x);
  EXPECT_TRUE(b.Reshape(x, {2, 3}) == x);
  EXPECT_TRUE(b.Transpose(x, {0, 1}) == x);
  EXPECT_TRUE(b.SliceInDim(x, 1, 0, 3) == x);
  EXPECT_TRUE(b.Pad(x, b.Scalar(b.getF32Type(), 0), {0, 0}, {0, 0}) == x);
  EXPECT_TRUE(b.Reverse(x, {}) == x);
}

TEST_F(BuilderTest, ShapeOpsMoveElements) {
  const Value x = Matrix();
  const Value zero = b.Scalar(b.getF32Type(), 0);
  EXPECT_EQ(Run(b.Broadcast(b.Slice(x, {0, 0}, {2, 2}), {2, 2}, {1, 0})), Numbers({1, 4, 2, 5}));
  EXPECT_EQ(Run(b.Pad(x, zero, {0, 1}, {0, -1})), Numbers({0, 1, 2, 0, 4, 5}));
  EXPECT_EQ(Run(b.Reverse(b.SliceInDim(x, 1, 0, 3, 2), {0})), Numbers({4, 6, 1, 3}));
}

TEST_F(BuilderTest, ReducesAndMultiplies) {
  const Value x = Matrix();
  EXPECT_EQ(Run(b.Sum(x, {0})), Numbers({5, 7, 9}));
  EXPECT_EQ(Run(b.MatMul(x, b.Transpose(x, {1, 0}))), Numbers({14, 32, 32, 77}));
  EXPECT_EQ(Run(b.MatMul(b.Reshape(x, {2, 1, 3}), b.Reshape(x, {2, 3, 1}))), Numbers({14, 77}));

  const Value index = b.Iota(TensorTypeOf(x).clone(b.getI32Type()), 1);
  const auto keep_larger = [&](ValueRange best, ValueRange next) {
    const Value wins = b.Gt(next[0], best[0]);
    return Values{b.Select(wins, next[0], best[0]), b.Select(wins, next[1], best[1])};
  };
  const Values inits = {b.Scalar(b.getF32Type(), 4), b.I32(-1)};
  EXPECT_EQ(Run(b.Reduce({x, index}, inits, {1}, keep_larger)[1]), Numbers({-1, 2}));
}

TEST_F(BuilderTest, CountedLoopSeesItsIndex) {
  const auto scale_column = [&](Value i, ValueRange state) {
    const Value column = b.DynamicSliceInDim(state[0], 1, i, 1);
    const Value scaled = b.Mul(column, b.Convert(i, b.getF32Type()));
    return Values{b.DynamicUpdateSliceInDim(state[0], scaled, 1, i)};
  };
  EXPECT_EQ(Run(b.For(3, Matrix(), scale_column)[0]), Numbers({0, 2, 6, 0, 5, 12}));
}

}  // namespace
}  // namespace graphcc::hlo
