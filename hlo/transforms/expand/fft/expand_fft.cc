// Rewrites Fourier transforms of any rank and length into short ones along one dimension, and
// element-wise ops. The work is O(n log n) for any length, and the graph has O(log n) ops.
//
//   %y = stablehlo.fft %x, type = FFT, length = [15, 22] : tensor<4x15x22xcomplex<f32>>
// becomes
//   hlo.dft of the parts of %x, viewed as [60, 22, 1], and then of the result as [4, 15, 22]
//
// Lengths whose tables of roots would not fit in memory are refused.

#include "hlo/transforms/expand/fft/expand_fft.h"

#include "hlo/ir/plan_ops.h"
#include "hlo/transforms/expand/expr/expand_each.h"
#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/expand/fft/transforms.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

constexpr int64_t kMaxLength = int64_t{1} << 26;

using Transform = llvm::function_ref<Expr(Expr)>;

// `transform` may change the size of `dimension`.
Expr AlongDimension(Expr x, int64_t dimension, Transform transform) {
  Dims shape(x.shape());
  x = transform(Reshape(x, {Product(x.shape().take_front(dimension)), shape[dimension],
                            Product(x.shape().drop_front(dimension + 1))}));
  shape[dimension] = x.size(1);
  return Reshape(x, shape);
}

Expr Fourier(Expr x, FftType type, llvm::ArrayRef<int64_t> lengths) {
  const int64_t last = std::ssize(x.shape()) - 1;
  const auto along_others = [&](Expr y, Transform transform) {
    for (int64_t i = 1; i < std::ssize(lengths); ++i) y = AlongDimension(y, last - i, transform);
    return y;
  };
  if (type == FftType::FFT || type == FftType::RFFT) {
    x = AlongDimension(x, last, type == FftType::FFT ? fft::Forward : fft::RealToSpectrum);
    return along_others(x, fft::Forward);
  }
  x = AlongDimension(along_others(x, fft::Inverse), last, [&](Expr y) {
    return type == FftType::IFFT ? fft::Inverse(y) : fft::SpectrumToReal(y, lengths.back());
  });
  return x / Product(lengths);
}

Expansion Expand(HloBuilder& b, mlir::Operation* operation) {
  auto op = mlir::cast<FftOp>(operation);
  const mlir::RankedTensorType type = TensorTypeOf(op);
  if (type.getNumElements() == 0) return HloBuilder::Values{b.Splat(type, 0)};
  if (const int64_t longest = *llvm::max_element(op.getFftLength()); longest > kMaxLength) {
    return op.emitOpError("has length ") << longest << ", above the limit of " << kMaxLength;
  }
  return HloBuilder::Values{
      Fourier({b, op.getOperand()}, op.getFftType(), op.getFftLength()).value()};
}

}  // namespace

mlir::LogicalResult ExpandFft(mlir::ModuleOp module) {
  module.getContext()->loadDialect<PlanDialect>();
  return ExpandEach(module, llvm::IsaPred<FftOp>, Expand);
}

}  // namespace graphcc::hlo
