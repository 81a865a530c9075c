// Dots and convolutions. Both transpose their operands so that the summed dimensions come last,
// widen them to the accumulator's type, and then take inner products of contiguous runs.

#include <cstdint>
#include <iterator>
#include <vector>

#include "hlo/evaluator/semantics.h"
#include "hlo/evaluator/window_taps.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/index.h"
#include "hlo/literal/literal.h"
#include "hlo/literal/rearrange.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc::hlo::eval {
namespace {

// Sums are kept in double, Complex or uint64_t. The last wraps around just as the result type
// would, and for booleans it counts the true products.
mlir::Type AccumulatorType(mlir::Type result) {
  const mlir::Type f64 = mlir::Float64Type::get(result.getContext());
  if (IsComplex(result)) return mlir::ComplexType::get(f64);
  return IsFloat(result) ? f64 : mlir::IntegerType::get(result.getContext(), 64);
}

// Calls `compute` with a zero of the C++ type that accumulates a `result`.
template <typename Function>
Literal WithAccumulator(mlir::Type result, Function compute) {
  if (IsComplex(result)) return compute(Complex());
  return IsFloat(result) ? compute(0.0) : compute(uint64_t{0});
}

// An operand takes the result's type before it is multiplied, except that no float is rounded.
template <typename T>
std::vector<T> Widen(const Literal& operand, mlir::Type result) {
  const bool keeps_digits =
      IsFloat(ComponentType(operand.element_type())) && IsFloat(ComponentType(result));
  const Literal wide =
      Convert(keeps_digits ? operand : Convert(operand, result), AccumulatorType(result));
  std::vector<T> values(wide.num_elements());
  llvm::copy(wide.bytes(), reinterpret_cast<char*>(values.data()));
  return values;
}

template <typename T>
Literal Narrow(const std::vector<T>& sums, DimsRef shape, mlir::Type result) {
  const llvm::ArrayRef bytes(reinterpret_cast<const char*>(sums.data()), sums.size() * sizeof(T));
  return Convert(Literal::Copy(mlir::RankedTensorType::get(shape, AccumulatorType(result)), bytes),
                 result);
}

template <typename T>
T InnerProduct(const T* lhs, const T* rhs, int64_t length) {
  T sum{};
  for (int64_t i = 0; i < length; ++i) sum += lhs[i] * rhs[i];
  return sum;
}

int64_t Volume(const Literal& tensor, DimsRef dims) {
  return Product(SelectDimensions(tensor.shape(), dims));
}

// [batch, rows, depth] x [batch, columns, depth] -> [batch, rows, columns]
template <typename T>
Literal Dot(DotGeneralOp op, const Literal& lhs, const Literal& rhs) {
  const DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  const Dims lhs_order = Join(dims.getLhsBatchingDimensions(), op.getLhsFreeDimensions(),
                              dims.getLhsContractingDimensions());
  const Dims rhs_order = Join(dims.getRhsBatchingDimensions(), op.getRhsFreeDimensions(),
                              dims.getRhsContractingDimensions());
  const auto x = Widen<T>(Transpose(lhs, lhs_order), ElementTypeOf(op));
  const auto y = Widen<T>(Transpose(rhs, rhs_order), ElementTypeOf(op));
  const int64_t batches = Volume(lhs, dims.getLhsBatchingDimensions());
  const int64_t rows = Volume(lhs, op.getLhsFreeDimensions());
  const int64_t columns = Volume(rhs, op.getRhsFreeDimensions());
  const int64_t depth = Volume(lhs, dims.getLhsContractingDimensions());

  std::vector<T> sums;
  for (int64_t batch = 0; batch < batches; ++batch) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column) {
        sums.push_back(InnerProduct(x.data() + (batch * rows + row) * depth,
                                    y.data() + (batch * columns + column) * depth, depth));
      }
    }
  }
  return Narrow(sums, ShapeOf(op), ElementTypeOf(op));
}

// The kernel as [spatial..., output feature, input feature], already reversed.
Literal OrientKernel(ConvolutionOp op, const Literal& kernel) {
  const ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  return Transpose(
      Reverse(kernel, op.getReversedKernelDimensions()),
      Join(dims.getKernelSpatialDimensions(),
           Dims{dims.getKernelOutputFeatureDimension(), dims.getKernelInputFeatureDimension()}));
}

// [batch, spatial..., feature] * an oriented kernel -> `shape`, in the same order as the input.
//
// The output features are split into equal groups. With feature groups, each sees its own share of
// the input features; with batch groups, its own share of the input batch.
template <typename T>
Literal Convolve(ConvolutionOp op, const Literal& input, const Literal& kernel, DimsRef shape) {
  const auto x = Widen<T>(input, ElementTypeOf(op));
  const auto weights = Widen<T>(kernel, ElementTypeOf(op));
  const Window window = op.getWindow();
  const DimsRef image = input.shape().drop_front().drop_back();
  const int64_t pixels = Product(image);
  const int64_t input_features = input.shape().back();
  const int64_t depth = kernel.shape().back();
  const int64_t features = shape.back();
  const int64_t groups = op.getFeatureGroupCount() * op.getBatchGroupCount();
  const int64_t group_size = features / groups;
  const int64_t group_stride =
      op.getBatchGroupCount() > 1 ? shape.front() * pixels * input_features : depth;
  // Padding is multiplied like any other element, so an infinite weight makes a NaN of it.
  const std::vector<T> padding(depth);

  std::vector<T> sums(Product(shape));
  if (weights.empty()) return Narrow(sums, shape, ElementTypeOf(op));
  T* output = sums.data();
  ForEachIndex(shape.drop_back(), [&](DimsRef index) {
    const T* weight = weights.data();
    ForEachIndex(window.sizes, [&](DimsRef tap) {
      const auto pixel = LocateTap(window, image, index.drop_front(), tap);
      for (int64_t group = 0; group < groups; ++group) {
        const T* values =
            pixel ? &x[(index.front() * pixels + *pixel) * input_features + group * group_stride]
                  : padding.data();
        for (int64_t i = 0; i < group_size; ++i, weight += depth) {
          output[group * group_size + i] += InnerProduct(values, weight, depth);
        }
      }
    });
    output += features;
  });
  return Narrow(sums, shape, ElementTypeOf(op));
}

}  // namespace

Literal Compute(DotGeneralOp op, LiteralsRef operands) {
  return WithAccumulator(ElementTypeOf(op),
                         [&]<typename T>(T) { return Dot<T>(op, operands[0], operands[1]); });
}

Literal Compute(ConvolutionOp op, LiteralsRef operands) {
  const Dims input_order = op.getDimensionNumbers().getInputToFeaturesLast();
  const Dims output_order = op.getDimensionNumbers().getOutputToFeaturesLast();
  const Literal output = WithAccumulator(ElementTypeOf(op), [&]<typename T>(T) {
    return Convolve<T>(op, Transpose(operands[0], input_order), OrientKernel(op, operands[1]),
                       SelectDimensions(ShapeOf(op), output_order));
  });
  return Transpose(output, InversePermutation(output_order));
}

}  // namespace graphcc::hlo::eval
