// Winograd's algorithm computes a 4x4 tile of a 3x3 convolution with 36 multiplications for each
// pair of features, in place of 144.
//
//   %y = stablehlo.convolution(%x, %w) : f32[1,28,28,64] by f32[3,3,64,32]
// becomes
//   %v = concatenate(36 sums of the elements of each tile of %x) : f32[1,36,7,7,64]
//   %m = hlo.packed_dot %v, transformed %w : f32[1,36,7,7,32]
//   %y = reshape(transpose(concatenate(16 sums of slices of %m)))
//
// These are three kernels. A large image is cut into bands of tiles, along the first dimension, so
// that they make a row group. The transformed weights are four times as large, so a small image
// gets 2x2 tiles or stays as it is, whichever is estimated to be faster. Only f32 convolutions with
// finite, constant weights are changed: docs/numerics.md has the effect on their results.

#include "backends/cpu/winograd.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "backends/cpu/matrix_tiling.h"
#include "backends/cpu/pack_dots.h"
#include "backends/cpu/winograd_transforms.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/rearrange.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::cpu {
namespace {

using hlo::Dims;
using hlo::Join;
using mlir::Value;
using Values = hlo::HloBuilder::Values;

// Reciprocal-like points lose less accuracy than the usual 1 and 2. These are exact in binary.
constexpr double kPointsOfFour[] = {0.625, 1.5};
constexpr double kPointsOfTwo[] = {1};
constexpr WinogradTransforms kAlgorithms[] = {WinogradTransforms(kPointsOfFour),
                                              WinogradTransforms(kPointsOfTwo)};

// Each band reads all the weights again, so it needs this many tiles to be worth them.
constexpr int64_t kMinBandTiles = 24;
constexpr double kWeightBytesPerCycle = 4;
constexpr double kTransformCyclesPerVector = 8;
constexpr double kWorthwhileGain = 1.15;

// The result's sizes, and the input's features.
struct Sizes {
  int64_t batch;
  int64_t height;
  int64_t width;
  int64_t outputs;
  int64_t inputs;
};

// Tiles cover the result, and may reach past its edge.
struct Tiles {
  Tiles(const Sizes& sizes, int64_t side)
      : down(llvm::divideCeilSigned(sizes.height, side)),
        across(llvm::divideCeilSigned(sizes.width, side)) {
    const int64_t all_down = sizes.batch * down;
    while (band_down < all_down &&
           (band_down * across < kMinBandTiles || all_down % band_down != 0)) {
      ++band_down;
    }
    bands = all_down / band_down;
  }

  int64_t down;
  int64_t across;
  int64_t band_down = 1;
  int64_t bands;
};

bool HasWinogradForm(hlo::ConvolutionOp op) {
  // A splat takes no memory, and its transform would.
  const auto filter = op.getRhs().getDefiningOp<hlo::ConstantOp>();
  if (!filter || hlo::IsSplat(filter)) return false;
  const hlo::Window window = op.getWindow();
  // Tiles that reach past the edge would read what is cropped, and it may hold NaNs.
  if (llvm::any_of(window.padding_high, [](int64_t padding) { return padding < 0; })) return false;
  const auto all_one = [](const Dims& values) { return values == Dims{1, 1}; };
  return window.sizes == Dims{3, 3} && all_one(window.strides) && all_one(window.base_dilations) &&
         all_one(window.window_dilations) && !llvm::is_contained(window.reversal, true) &&
         op.getFeatureGroupCount() == 1 && op.getBatchGroupCount() == 1 &&
         hlo::ElementTypeOf(op).isF32() && hlo::ElementTypeOf(op.getLhs()).isF32() &&
         hlo::ElementTypeOf(op.getRhs()).isF32();
}

bool IsFinite(const hlo::Literal& floats) {
  return llvm::all_of(llvm::seq(floats.num_elements()), [&](int64_t i) {
    float element = 0;
    std::memcpy(&element, &floats.bytes()[i * sizeof(float)], sizeof(float));
    return std::isfinite(element);
  });
}

// `count` products, whose weights come from memory while they are multiplied.
double ProductCycles(int64_t count, int64_t repeats, const MatrixProblem& problem,
                     const Target& target) {
  const double fetching =
      static_cast<double>(problem.depth * problem.columns * problem.element_bytes) /
      kWeightBytesPerCycle;
  const double multiplying = static_cast<double>(repeats) * EstimateMultiplyCycles(problem, target);
  return static_cast<double>(count) * std::max(fetching, multiplying);
}

double WinogradCycles(const Sizes& sizes, const WinogradTransforms& algorithm,
                      const Target& target) {
  const Tiles tiles(sizes, algorithm.outputs());
  const int64_t products = algorithm.products() * algorithm.products();
  const MatrixProblem problem = {tiles.band_down * tiles.across, sizes.outputs, sizes.inputs,
                                 sizeof(float)};
  const int64_t lanes = target.vector_bytes / problem.element_bytes;
  const int64_t vectors =
      llvm::divideCeilSigned(sizes.inputs, lanes) + llvm::divideCeilSigned(sizes.outputs, lanes);
  return ProductCycles(products, tiles.bands, problem, target) +
         kTransformCyclesPerVector *
             static_cast<double>(products * tiles.bands * problem.rows * vectors);
}

const WinogradTransforms* ChooseAlgorithm(const Sizes& sizes, const Target& target) {
  const MatrixProblem direct = {sizes.batch * sizes.height * sizes.width, sizes.outputs,
                                9 * sizes.inputs, sizeof(float)};
  double least = ProductCycles(1, 1, direct, target) / kWorthwhileGain;
  const WinogradTransforms* best = nullptr;
  for (const WinogradTransforms& algorithm : kAlgorithms) {
    if (const double cycles = WinogradCycles(sizes, algorithm, target); cycles < least) {
      least = cycles;
      best = &algorithm;
    }
  }
  return best;
}

// The elements at each place of a tile, as [band, 1, tile down, tile across, feature].
Values SplitTiles(hlo::HloBuilder& b, Value x, const hlo::Window& window, const Tiles& tiles,
                  int64_t side) {
  const Dims shape(hlo::ShapeOf(x));
  const Dims low = {0, window.padding_low[0], window.padding_low[1], 0};
  const Dims high = {0, tiles.down * side + 2 - shape[1] - low[1],
                     tiles.across * side + 2 - shape[2] - low[2], 0};
  x = b.Pad(x, b.Scalar(hlo::ElementTypeOf(x), 0), low, high);
  Values places;
  for (int64_t i = 0; i < side + 2; ++i) {
    for (int64_t j = 0; j < side + 2; ++j) {
      const Dims limits = {shape[0], i + (tiles.down - 1) * side + 1,
                           j + (tiles.across - 1) * side + 1, shape[3]};
      places.push_back(b.Reshape(b.Slice(x, {0, i, j, 0}, limits, {1, side, side, 1}),
                                 {tiles.bands, 1, tiles.band_down, tiles.across, shape[3]}));
    }
  }
  return places;
}

Value JoinTiles(hlo::HloBuilder& b, const Values& places, const Sizes& sizes, const Tiles& tiles,
                int64_t side) {
  Value y = b.Reshape(b.Concatenate(places, 1),
                      {tiles.bands, side, side, tiles.band_down, tiles.across, sizes.outputs});
  y = b.Reshape(b.Transpose(y, {0, 3, 1, 4, 2, 5}),
                {sizes.batch, tiles.down * side, tiles.across * side, sizes.outputs});
  return b.Slice(y, Dims(4), {sizes.batch, sizes.height, sizes.width, sizes.outputs});
}

void Rewrite(hlo::ConvolutionOp op, const Target& target) {
  const hlo::ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  const Dims input_order = dims.getInputToFeaturesLast();
  const Dims output_order = dims.getOutputToFeaturesLast();
  const Dims shape = hlo::SelectDimensions(hlo::ShapeOf(op), output_order);
  const Sizes sizes = {shape[0], shape[1], shape[2], shape[3],
                       hlo::ShapeOf(op.getLhs())[input_order.back()]};
  const WinogradTransforms* algorithm = ChooseAlgorithm(sizes, target);
  if (algorithm == nullptr) return;
  const hlo::Literal filter = hlo::Transpose(
      hlo::ReadConstant(op.getRhs().getDefiningOp<hlo::ConstantOp>()),
      Join(dims.getKernelSpatialDimensions(),
           Dims{dims.getKernelInputFeatureDimension(), dims.getKernelOutputFeatureDimension()}));
  if (!IsFinite(filter)) return;

  hlo::HloBuilder b(op);
  const int64_t side = algorithm->outputs();
  const Tiles tiles(sizes, side);
  const Values inputs =
      SplitTiles(b, b.Transpose(op.getLhs(), input_order), op.getWindow(), tiles, side);
  const Value product =
      MultiplyBySharedWeights(b, b.Concatenate(algorithm->TransformInputs(b, inputs), 1),
                              algorithm->TransformFilter(filter), target);
  const Values products = llvm::map_to_vector(
      llvm::seq(std::ssize(inputs)), [&](int64_t i) { return b.SliceInDim(product, 1, i, i + 1); });
  const Value y = JoinTiles(b, algorithm->TransformProducts(b, products), sizes, tiles, side);
  op.replaceAllUsesWith(b.Transpose(y, hlo::InversePermutation(output_order)));
  op.erase();
}

}  // namespace

mlir::LogicalResult UseWinograd(mlir::ModuleOp module, const Target& target) {
  module.walk([&](hlo::ConvolutionOp op) {
    if (HasWinogradForm(op)) Rewrite(op, target);
  });
  return mlir::success();
}

}  // namespace graphcc::cpu
