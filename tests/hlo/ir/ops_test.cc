// What only C++ can reach: builders, refinement, effects and the helpers of ops.h.

#include "hlo/ir/ops.h"

#include <string>

#include "gtest/gtest.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/MLIRContext.h"

namespace graphcc::hlo {
namespace {

using Shape = llvm::SmallVector<int64_t>;

constexpr int64_t kDynamic = mlir::ShapedType::kDynamic;

std::string TypeOf(mlir::Value value) { return FormatType(value.getType()); }

class OpsTest : public testing::Test {
 public:
  OpsTest() {
    context.loadDialect<StablehloDialect>();
    b.setInsertionPointToEnd(&block);
  }

  mlir::Value Argument(const Shape& shape) {
    return block.addArgument(mlir::RankedTensorType::get(shape, b.getF32Type()), b.getLoc());
  }

  // Fills `region` with `Op` of its two arguments.
  template <typename Op>
  void BuildReducer(mlir::Region& region, bool swapped) {
    const mlir::OpBuilder::InsertionGuard guard(b);
    const mlir::Type scalar = mlir::RankedTensorType::get({}, b.getF32Type());
    b.createBlock(&region, {}, {scalar, scalar}, {b.getLoc(), b.getLoc()});
    b.create<ReturnOp>(
        b.create<Op>(region.getArgument(swapped), region.getArgument(!swapped)).getResult());
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::Block block;
  mlir::ImplicitLocOpBuilder b{mlir::UnknownLoc::get(&context), &context};
};

TEST_F(OpsTest, BuildersInferResultTypes) {
  const mlir::Value x = Argument({2, 9});
  EXPECT_EQ(TypeOf(b.create<SliceOp>(x, Shape{0, 1}, Shape{2, 8}, Shape{1, 3})), "f32[2,3]");
  EXPECT_EQ(TypeOf(b.create<CompareOp>(x, x, ComparisonDirection::LT)), "i1[2,9]");
  EXPECT_EQ(TypeOf(b.create<ConvertOp>(x, b.getI8Type())), "i8[2,9]");
  EXPECT_EQ(TypeOf(b.create<TupleOp>(mlir::ValueRange{})), "()");
  EXPECT_EQ(TypeOf(b.create<ReduceOp>(x, Argument({}), Shape{0}).getResult(0)), "f32[9]");
  EXPECT_EQ(TypeOf(b.create<WhileOp>(x).getResult(0)), "f32[2,9]");
}

TEST_F(OpsTest, ConvolutionKeepsItsWindow) {
  Window window = Window::OfSizes({3});
  window.strides = {2};
  window.padding_high = {4};
  window.reversal = {true};
  const auto dims = ConvDimensionNumbersAttr::get(&context, 0, 1, {2}, 1, 0, {2}, 0, 1, {2});
  auto conv = b.create<ConvolutionOp>(Argument({1, 2, 11}), Argument({5, 2, 3}), window, dims, 1, 1,
                                      b.getF64Type());
  EXPECT_EQ(TypeOf(conv), "f64[1,5,7]");
  const Window read = conv.getWindow();
  EXPECT_EQ(read.sizes, Shape{3});
  EXPECT_EQ(read.strides, Shape{2});
  EXPECT_EQ(read.padding_low, Shape{0});
  EXPECT_EQ(read.padding_high, Shape{4});
  EXPECT_EQ(read.base_dilations, Shape{1});
  EXPECT_TRUE(read.reversal[0]);
}

TEST_F(OpsTest, RefinementFillsSizesAndKeepsTheDeclaredElementType) {
  mlir::Value lhs = Argument({kDynamic, 3});
  auto dot = b.create<DotGeneralOp>(mlir::RankedTensorType::get({kDynamic, 5}, b.getF64Type()), lhs,
                                    Argument({3, kDynamic}),
                                    DotDimensionNumbersAttr::get(&context, {}, {}, {1}, {0}));
  lhs.setType(TensorTypeOf(lhs).clone({7, 3}));
  EXPECT_EQ(FormatType(RefineResultTypes(dot)->front()), "f64[7,5]");

  std::string error;
  const mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic& diagnostic) {
    error = diagnostic.str();
    return mlir::success();
  });
  lhs.setType(TensorTypeOf(lhs).clone({7, 4}));
  EXPECT_TRUE(failed(RefineResultTypes(dot)));
  EXPECT_TRUE(error.ends_with("[dot_general_c3]")) << error;
}

TEST_F(OpsTest, OnlyABitcastThatKeepsTheShapeIsElementwise) {
  const mlir::Value x = Argument({3});
  auto bitcast_to = [&](const Shape& shape, mlir::Type element) {
    return b.create<BitcastConvertOp>(mlir::RankedTensorType::get(shape, element), x);
  };
  EXPECT_TRUE(IsElementwise(bitcast_to({3}, b.getI32Type())));
  EXPECT_FALSE(IsElementwise(bitcast_to({3, 4}, b.getI8Type())));
}

TEST_F(OpsTest, ASimpleReducerSwapsOnlyCommutativeOperands) {
  mlir::Region add, subtract, swapped_subtract;
  BuildReducer<AddOp>(add, /*swapped=*/true);
  BuildReducer<SubtractOp>(subtract, /*swapped=*/false);
  BuildReducer<SubtractOp>(swapped_subtract, /*swapped=*/true);
  EXPECT_EQ(MatchSimpleReducer(add), &add.front().front());
  EXPECT_EQ(MatchSimpleReducer(subtract), &subtract.front().front());
  EXPECT_EQ(MatchSimpleReducer(swapped_subtract), nullptr);
}

TEST_F(OpsTest, ACustomCallIsPureUnlessItSaysOtherwise) {
  auto call = b.create<CustomCallOp>(mlir::TypeRange{}, mlir::ValueRange{},
                                     b.getNamedAttr("call_target_name", b.getStringAttr("f")));
  EXPECT_TRUE(mlir::isOpTriviallyDead(call));
  call.setHasSideEffect(true);
  EXPECT_FALSE(mlir::isOpTriviallyDead(call));
}

}  // namespace
}  // namespace graphcc::hlo
