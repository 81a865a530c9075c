// Dots and convolutions. Each operand's cotangent is a product of the same kind, of the result's
// cotangent and the other operand, in the result's element type.

#include "hlo/transforms/gradient/rules.h"

namespace graphcc::hlo::gradient {
namespace {

// One operand of a dot.
struct Factor {
  Value value;
  DimsRef batching;
  DimsRef contracting;
  Dims free;
  int64_t first_free_in_result;
};

Expr OfFactor(const Site& site, const Factor& own, const Factor& other) {
  const Expr g = site.Incoming();
  const Value x = site.b.Convert(other.value, g.element());
  const Dims batch = Sequence(0, std::ssize(own.batching));
  const Dims summed = Sequence(other.first_free_in_result, std::ssize(other.free));
  // What was contracted comes out in the other operand's order.
  Dims contracted;
  for (const int64_t d : DimensionsExcept(RankOf(x), other.batching, other.free)) {
    contracted.push_back(
        own.contracting[llvm::find(other.contracting, d) - other.contracting.begin()]);
  }
  // The factors are taken in the order that leaves the last dimension in place.
  const bool ends_free = llvm::is_contained(own.free, RankOf(own.value) - 1);
  const Value product =
      ends_free ? site.b.DotGeneral(x, g.value(), other.batching, batch, other.free, summed)
                : site.b.DotGeneral(g.value(), x, batch, other.batching, summed, other.free);
  product.getDefiningOp<DotGeneralOp>().setPrecisionConfigAttr(
      mlir::cast<DotGeneralOp>(site.op).getPrecisionConfigAttr());
  const Dims order = ends_free ? Join(own.batching, contracted, own.free)
                               : Join(own.batching, own.free, contracted);
  return Transpose(g.With(product), InversePermutation(order));
}

void OfDot(const Site& site, DotGeneralOp op) {
  const DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  const Factor lhs = {op.getLhs(), dims.getLhsBatchingDimensions(),
                      dims.getLhsContractingDimensions(), op.getLhsFreeDimensions(),
                      std::ssize(dims.getLhsBatchingDimensions())};
  const Factor rhs = {op.getRhs(), dims.getRhsBatchingDimensions(),
                      dims.getRhsContractingDimensions(), op.getRhsFreeDimensions(),
                      lhs.first_free_in_result + std::ssize(lhs.free)};
  site.Give(lhs.value, [&] { return OfFactor(site, lhs, rhs); });
  site.Give(rhs.value, [&] { return OfFactor(site, rhs, lhs); });
}

int64_t Dilated(int64_t size, int64_t dilation) { return ((size - 1) * dilation) + 1; }

// Cuts dimension `from` into groups, and lays them end to end along dimension `to`.
Expr MoveGroups(Expr x, int64_t groups, int64_t from, int64_t to) {
  if (groups == 1) return x;
  Dims shape(x.shape());
  shape[from] /= groups;
  Dims split = shape;
  split.insert(split.begin() + from, groups);
  Dims order = DimensionsExcept(std::ssize(split), from);
  order.insert(order.begin() + to, from);
  shape[to] *= groups;
  return Reshape(Transpose(Reshape(x, split), order), shape);
}

Expr Convolve(ConvolutionOp like, Expr x, Expr kernel, const Window& window,
              ConvDimensionNumbersAttr dims, int64_t feature_groups, int64_t batch_groups) {
  auto op = x.builder().create<ConvolutionOp>(x.value(), kernel.value(), window, dims,
                                              feature_groups, batch_groups);
  op.setPrecisionConfigAttr(like.getPrecisionConfigAttr());
  return x.With(op);
}

// Slides the mirrored kernel over the cotangent, with its input and output features exchanged.
Expr OfImage(const Site& site, ConvolutionOp op) {
  const ConvDimensionNumbersAttr d = op.getDimensionNumbers();
  const Expr g = site.Incoming();
  const int64_t groups = op.getFeatureGroupCount() * op.getBatchGroupCount();
  const Dims reversed = op.getReversedKernelDimensions();
  const Dims unreversed = llvm::filter_to_vector(
      d.getKernelSpatialDimensions(), [&](int64_t e) { return !llvm::is_contained(reversed, e); });
  const Expr mirrored = g.With(site.b.Reverse(op.getRhs(), unreversed));
  const Expr kernel =
      MoveGroups(Cast(mirrored, g.element()), groups, d.getKernelOutputFeatureDimension(),
                 d.getKernelInputFeatureDimension());
  const Window window = TransposeWindow(
      op.getWindow(), SelectDimensions(ShapeOf(op.getLhs()), d.getInputSpatialDimensions()),
      SelectDimensions(g.shape(), d.getOutputSpatialDimensions()));
  const auto dims = site.b.getAttr<ConvDimensionNumbersAttr>(
      d.getOutputBatchDimension(), d.getOutputFeatureDimension(), d.getOutputSpatialDimensions(),
      d.getKernelOutputFeatureDimension(), d.getKernelInputFeatureDimension(),
      d.getKernelSpatialDimensions(), d.getInputBatchDimension(), d.getInputFeatureDimension(),
      d.getInputSpatialDimensions());
  return MoveGroups(Convolve(op, g, kernel, window, dims, groups, 1), op.getBatchGroupCount(),
                    d.getInputFeatureDimension(), d.getInputBatchDimension());
}

// Slides the cotangent over the image, and sums over the batch instead of the features.
Expr OfKernel(const Site& site, ConvolutionOp op) {
  const ConvDimensionNumbersAttr d = op.getDimensionNumbers();
  const Expr g = site.Incoming();
  const Expr image = Cast(g.With(op.getLhs()), g.element());
  const Window forward = op.getWindow();
  Window window = Window::OfSizes(SelectDimensions(g.shape(), d.getOutputSpatialDimensions()));
  window.strides = forward.window_dilations;
  window.window_dilations = forward.strides;
  window.base_dilations = forward.base_dilations;
  window.padding_low = forward.padding_low;
  for (auto [i, dimension] : llvm::enumerate(d.getInputSpatialDimensions())) {
    const int64_t reach = Dilated(window.sizes[i], forward.strides[i]) +
                          Dilated(forward.sizes[i], forward.window_dilations[i]) - 1;
    window.padding_high[i] =
        reach - forward.padding_low[i] - Dilated(image.size(dimension), forward.base_dilations[i]);
  }
  const auto dims = site.b.getAttr<ConvDimensionNumbersAttr>(
      d.getInputFeatureDimension(), d.getInputBatchDimension(), d.getInputSpatialDimensions(),
      d.getOutputBatchDimension(), d.getOutputFeatureDimension(), d.getOutputSpatialDimensions(),
      d.getKernelInputFeatureDimension(), d.getKernelOutputFeatureDimension(),
      d.getKernelSpatialDimensions());
  const Expr sum = Convolve(op, image, g, window, dims, /*feature_groups=*/op.getBatchGroupCount(),
                            /*batch_groups=*/op.getFeatureGroupCount());
  return g.With(site.b.Reverse(sum.value(), op.getReversedKernelDimensions()));
}

void OfConvolution(const Site& site, ConvolutionOp op) {
  site.Give(op.getLhs(), [&] { return OfImage(site, op); });
  site.Give(op.getRhs(), [&] { return OfKernel(site, op); });
}

constexpr Rule kRules[] = {kRule<ConvolutionOp, OfConvolution>, kRule<DotGeneralOp, OfDot>};

}  // namespace

llvm::ArrayRef<Rule> ContractionRules() { return kRules; }

Window TransposeWindow(const Window& window, DimsRef operand, DimsRef result) {
  Window transposed = Window::OfSizes(window.sizes);
  transposed.strides = window.base_dilations;
  transposed.base_dilations = window.strides;
  transposed.window_dilations = window.window_dilations;
  for (int64_t d = 0; d < window.rank(); ++d) {
    transposed.padding_low[d] =
        Dilated(window.sizes[d], window.window_dilations[d]) - 1 - window.padding_low[d];
    transposed.padding_high[d] = Dilated(operand[d], window.base_dilations[d]) -
                                 Dilated(result[d], window.strides[d]) + window.padding_low[d];
  }
  return transposed;
}

}  // namespace graphcc::hlo::gradient
