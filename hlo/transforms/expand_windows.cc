// A sliding window is only a way to index. Once it is an op of its own, convolution is a dot and
// pooling is a reduce, and neither needs an emitter. Fusion never stores the windows.
//
//   %y = stablehlo.convolution(%x, %w) : f32[1,8,8,3] by f32[3,3,3,16], padded by 1
// becomes
//   %windows = hlo.unfold pad(%x) : f32[1,8,8,3,3,3]
//   %y = stablehlo.dot_general %windows, %w, contracting_dims = [4, 5, 3] x [0, 1, 2]
//
// Features are moved last, where vectors want them. Groups become a batch dimension. A depthwise
// convolution has nothing to tile, and becomes a multiply and a reduce.

#include "hlo/transforms/expand_windows.h"

#include "hlo/analysis/reducers.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

// Pads and unfolds the dimensions of `x` from `first` on that `window` covers.
Value Unfold(HloBuilder& b, Value x, Value padding, const Window& window, int64_t first) {
  const auto widen = [&](llvm::ArrayRef<int64_t> amounts) {
    return Join(Dims(first), amounts, Dims(RankOf(x) - first - window.rank()));
  };
  const Dims holes = llvm::map_to_vector(window.base_dilations, [](int64_t d) { return d - 1; });
  x = b.Pad(x, padding, widen(window.padding_low), widen(window.padding_high), widen(holes));

  Dims shape = Join(ShapeOf(x), window.sizes);
  for (int64_t i = 0; i < window.rank(); ++i) {
    const int64_t span = (window.sizes[i] - 1) * window.window_dilations[i] + 1;
    shape[first + i] = (shape[first + i] - span) / window.strides[i] + 1;
  }
  return b.create<UnfoldOp>(TensorTypeOf(x).clone(shape), x, Sequence(first, window.rank()),
                            window.strides, window.window_dilations);
}

bool HasPadding(const Window& window) {
  return llvm::any_of(Join(window.padding_low, window.padding_high),
                      [](int64_t n) { return n > 0; }) ||
         llvm::any_of(window.base_dilations, [](int64_t n) { return n > 1; });
}

// Gives each side of `reducer` a last argument that says whether it is there, and not padding.
void SkipAbsentTerms(mlir::Block& reducer) {
  mlir::Operation* terminator = reducer.getTerminator();
  HloBuilder b(terminator);
  const unsigned count = terminator->getNumOperands();
  const mlir::Type flag = HloBuilder::ScalarOf(b.getI1Type());
  const Value has_left = reducer.insertArgument(count, flag, b.getLoc());
  const Value has_right = reducer.addArgument(flag, b.getLoc());
  for (mlir::OpOperand& result : terminator->getOpOperands()) {
    const Value left = reducer.getArgument(result.getOperandNumber());
    const Value right = reducer.getArgument(count + 1 + result.getOperandNumber());
    result.set(b.Select(has_right, b.Select(has_left, result.get(), right), left));
  }
  terminator->insertOperands(count, b.Or(has_left, has_right));
}

// As in XLA, padding takes no part. Mostly it does no harm to fill it with the initial value.
void Expand(ReduceWindowOp op) {
  HloBuilder b(op);
  const Window window = op.getWindow();
  HloBuilder::Values inits = op.getInitValues();
  HloBuilder::Values windows;
  for (auto [input, init] : llvm::zip_equal(op.getInputs(), inits)) {
    windows.push_back(Unfold(b, input, init, window, 0));
  }
  llvm::SmallVector<mlir::Type> types(op.getResultTypes());
  if (HasPadding(window) && !MayRepeatInitialValue(op)) {
    const mlir::Type flag = b.getI1Type();
    const Value present = b.Splat(TensorTypeOf(op.getInputs().front()).clone(flag), 1);
    windows.push_back(Unfold(b, present, b.Scalar(flag, 0), window, 0));
    inits.push_back(b.Scalar(flag, 1));
    types.push_back(TensorTypeOf(op.getResult(0)).clone(flag));
    SkipAbsentTerms(op.getBody().front());
  }
  auto reduce = b.create<ReduceOp>(types, windows, inits, Sequence(window.rank(), window.rank()));
  reduce.getBody().takeBody(op.getBody());
  op.replaceAllUsesWith(reduce.getResults().take_front(op.getNumResults()));
  op.erase();
}

// As [batch, spatial..., group, feature in the group].
Value GroupedInput(HloBuilder& b, ConvolutionOp op) {
  const Value x = b.Transpose(op.getLhs(), op.getDimensionNumbers().getInputToFeaturesLast());
  const llvm::ArrayRef<int64_t> shape = ShapeOf(x);
  const int64_t rank = RankOf(x);
  if (const int64_t groups = op.getBatchGroupCount(); groups > 1) {
    return b.Transpose(b.Reshape(x, Join(Dims{groups, shape[0] / groups}, shape.drop_front())),
                       Join(Sequence(1, rank - 1), Dims{0, rank}));
  }
  const int64_t groups = op.getFeatureGroupCount();
  return b.Reshape(x, Join(shape.drop_back(), Dims{groups, shape.back() / groups}));
}

// As [spatial..., input feature, group, output feature in the group].
Value GroupedKernel(HloBuilder& b, ConvolutionOp op) {
  const Value w = b.Transpose(b.Reverse(op.getRhs(), op.getReversedKernelDimensions()),
                              op.getDimensionNumbers().getKernelToFeaturesLast());
  const int64_t groups = op.getFeatureGroupCount() * op.getBatchGroupCount();
  return b.Reshape(w, Join(ShapeOf(w).drop_back(), Dims{groups, ShapeOf(w).back() / groups}));
}

// `windows` is [batch, spatial..., group, feature, tap...]. Gives [batch, spatial..., group,
// output].
Value Convolve(HloBuilder& b, Value windows, Value kernel, mlir::ArrayAttr precision) {
  const int64_t spatial = RankOf(kernel) - 3;
  const int64_t group = spatial + 1;
  const Dims taps = Sequence(group + 2, spatial);
  if (ShapeOf(kernel)[spatial] > 1 || ShapeOf(kernel)[group] == 1) {
    const Value product = b.DotGeneral(windows, kernel, group, group, Join(taps, Dims{group + 1}),
                                       Sequence(0, spatial + 1));
    product.getDefiningOp<DotGeneralOp>().setPrecisionConfigAttr(precision);
    return b.Transpose(product, Join(Sequence(1, spatial + 1), Dims{0, group + 1}));
  }
  Dims shape(ShapeOf(windows));
  shape[group + 1] = ShapeOf(kernel).back();
  kernel =
      b.Reshape(kernel, Join(ShapeOf(kernel).take_front(spatial), ShapeOf(kernel).take_back(2)));
  windows = b.Broadcast(windows, shape, Sequence(0, std::ssize(shape)));
  return b.Sum(b.Mul(windows, b.Broadcast(kernel, shape, Join(taps, Sequence(group, 2)))), taps);
}

void Expand(ConvolutionOp op) {
  HloBuilder b(op);
  const Value input = GroupedInput(b, op);
  const Value windows = Unfold(b, input, b.Scalar(ElementTypeOf(op), 0), op.getWindow(), 1);
  const Value grouped = Convolve(b, windows, GroupedKernel(b, op), op.getPrecisionConfigAttr());

  const Dims order = op.getDimensionNumbers().getOutputToFeaturesLast();
  const Value result = b.Reshape(grouped, SelectDimensions(ShapeOf(op), order));
  op.replaceAllUsesWith(b.Transpose(result, InversePermutation(order)));
  op.erase();
}

}  // namespace

mlir::LogicalResult ExpandWindows(mlir::ModuleOp module) {
  module.walk([](ConvolutionOp op) { Expand(op); });
  module.walk([](ReduceWindowOp op) { Expand(op); });
  return mlir::success();
}

}  // namespace graphcc::hlo
