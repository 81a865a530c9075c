// The short Fourier transforms that longer ones are made of, in double precision.

#include <complex>
#include <numbers>
#include <vector>

#include "hlo/evaluator/semantics.h"
#include "hlo/literal/scalar.h"

namespace graphcc::hlo::eval {
namespace {

using Signal = std::vector<Complex>;

// The transform of every `stride`-th element of `x`, from those of its interleaved parts.
Signal Transform(llvm::ArrayRef<Complex> x, size_t stride, const Signal& roots) {
  const size_t length = roots.size() / stride;
  if (length == 1) return {x[0]};
  size_t parts = 2;
  while (length % parts != 0) ++parts;
  Signal y(length);
  for (size_t j = 0; j < parts; ++j) {
    const Signal part = Transform(x.drop_front(j * stride), stride * parts, roots);
    for (size_t k = 0; k < length; ++k) {
      y[k] +=
          j == 0 ? part[k % part.size()] : part[k % part.size()] * roots[j * k % length * stride];
    }
  }
  return y;
}

// The conjugate of the whole spectrum of a real signal, whose forward transform is that signal.
void CompleteSpectrum(Signal& x) {
  const size_t half = x.size() / 2;
  for (size_t k = 1; k < half; ++k) x[x.size() - k] = std::exchange(x[k], std::conj(x[k]));
  x[0] = x[0].real();
  x[half] = x[half].real();
}

}  // namespace

Literals Compute(DftOp op, LiteralsRef operands) {
  const int64_t length = op.getLength();
  Signal roots;
  for (int64_t k = 0; k < length; ++k) {
    const auto turns = static_cast<long double>(k) / length;
    roots.emplace_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * turns));
    if (4 * k % length == 0) roots[k] = {std::round(roots[k].real()), std::round(roots[k].imag())};
  }
  const ScalarType type(operands[0].element_type());
  const llvm::ArrayRef<int64_t> from = operands[0].shape();
  const llvm::ArrayRef<int64_t> to = ShapeOf(op.getResult(0));
  std::vector<MutableLiteral> results;
  for (const mlir::Value result : op.getResults()) results.emplace_back(TensorTypeOf(result));

  for (int64_t signal = 0; signal < from[0] * from[2]; ++signal) {
    const auto offset = [&](int64_t size, int64_t k) {
      return (signal / from[2] * size + k) * from[2] + signal % from[2];
    };
    Signal x(length);
    for (int64_t k = 0; k < from[1]; ++k) {
      const auto part = [&](int i) {
        return type.ToFloat(type.Load(operands[i].bytes(), offset(from[1], k)));
      };
      x[k] = {part(0), op.isFromReal() ? 0 : part(1)};
    }
    if (op.isToReal()) CompleteSpectrum(x);
    x = Transform(x, 1, roots);
    for (int64_t k = 0; k < to[1]; ++k) {
      for (auto [i, result] : llvm::enumerate(results)) {
        type.Store(type.FromFloat(i == 0 ? x[k].real() : x[k].imag()), result.bytes(),
                   offset(to[1], k));
      }
    }
  }
  Literals finished;
  for (MutableLiteral& result : results) finished.push_back(std::move(result).Finish());
  return finished;
}

}  // namespace graphcc::hlo::eval
