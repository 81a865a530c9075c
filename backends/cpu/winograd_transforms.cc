#include "backends/cpu/winograd_transforms.h"

#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "llvm/ADT/STLExtras.h"

namespace graphcc::cpu {
namespace {

using mlir::Value;
using Values = WinogradTransforms::Values;
using Polynomial = llvm::SmallVector<double>;  // From the constant term on.
using Taps = std::array<double, 3>;

// The product of z - p^2 over all `points` but `skipped`.
Polynomial WithRootsAtSquares(llvm::ArrayRef<double> points, double skipped = 0) {
  Polynomial product = {1};
  for (const double p : points) {
    if (p == skipped) continue;
    product.insert(product.begin(), 0);
    for (size_t k = 0; k + 1 < product.size(); ++k) product[k] -= p * p * product[k + 1];
  }
  return product;
}

double ValueAt(const Polynomial& polynomial, double z) {
  double value = 0;
  for (const double coefficient : llvm::reverse(polynomial)) value = value * z + coefficient;
  return value;
}

// `sum` may be null, for zero.
Value AddScaled(hlo::HloBuilder& b, Value sum, Value x, double factor) {
  if (factor != 1) x = b.Mul(x, b.Scalar(hlo::ElementTypeOf(x), factor));
  return sum ? b.Add(x, sum) : x;
}

Values TransformInputLine(hlo::HloBuilder& b, llvm::ArrayRef<double> points, const Values& inputs) {
  const auto weigh_alternate = [&](const Polynomial& weights, size_t first) {
    Value sum;
    for (size_t k = weights.size(); k-- > 0;)
      sum = AddScaled(b, sum, inputs[first + 2 * k], weights[k]);
    return sum;
  };
  Values line = {weigh_alternate(WithRootsAtSquares(points), 0)};
  for (const double p : points) {
    const Value even = weigh_alternate(WithRootsAtSquares(points, p), 2);
    const Value odd = weigh_alternate(WithRootsAtSquares(points, p), 1);
    line.append({AddScaled(b, even, odd, p), AddScaled(b, even, odd, -p)});
  }
  line.push_back(weigh_alternate(WithRootsAtSquares(points), 1));
  return line;
}

Values TransformProductLine(hlo::HloBuilder& b, llvm::ArrayRef<double> points,
                            const Values& products) {
  Values line(2 * points.size());
  line.front() = products.front();
  line.back() = products.back();
  for (auto [i, p] : llvm::enumerate(points)) {
    const Value by_parity[] = {b.Add(products[2 * i + 1], products[2 * i + 2]),
                               b.Sub(products[2 * i + 1], products[2 * i + 2])};
    for (auto [k, output] : llvm::enumerate(line)) {
      output = AddScaled(b, output, by_parity[k % 2], std::pow(p, k));
    }
  }
  return line;
}

// Maps each column of a square, and then each row.
Values TransformSquare(Values square, size_t side, llvm::function_ref<Values(const Values&)> line) {
  for (int pass = 0; pass < 2; ++pass) {
    const size_t width = square.size() / side;
    Values transposed;
    for (size_t column = 0; column < width; ++column) {
      transposed.append(line(llvm::map_to_vector(
          llvm::seq(side), [&](size_t row) { return square[row * width + column]; })));
    }
    square = transposed;
  }
  return square;
}

std::vector<Taps> FilterMatrix(llvm::ArrayRef<double> points) {
  std::vector<Taps> rows = {{1 / WithRootsAtSquares(points)[0], 0, 0}};
  for (const double p : points) {
    const double scale = 1 / (2 * p * p * ValueAt(WithRootsAtSquares(points, p), p * p));
    rows.push_back({scale, scale * p, scale * p * p});
    rows.push_back({scale, -scale * p, scale * p * p});
  }
  rows.push_back({0, 0, 1});
  return rows;
}

}  // namespace

Values WinogradTransforms::TransformInputs(hlo::HloBuilder& b, const Values& inputs) const {
  return TransformSquare(inputs, products(),
                         [&](const Values& line) { return TransformInputLine(b, points_, line); });
}

Values WinogradTransforms::TransformProducts(hlo::HloBuilder& b, const Values& products) const {
  return TransformSquare(products, this->products(), [&](const Values& line) {
    return TransformProductLine(b, points_, line);
  });
}

hlo::Literal WinogradTransforms::TransformFilter(const hlo::Literal& filter) const {
  const int64_t pairs = filter.shape()[2] * filter.shape()[3];
  std::vector<float> taps(filter.num_elements());
  std::memcpy(taps.data(), filter.bytes().data(), filter.bytes().size());
  hlo::MutableLiteral result(
      filter.type().clone({products() * products(), filter.shape()[2], filter.shape()[3]}));
  char* next = result.bytes().data();
  const std::vector<Taps> matrix = FilterMatrix(points_);
  for (const Taps& down : matrix) {
    for (const Taps& across : matrix) {
      for (int64_t pair = 0; pair < pairs; ++pair, next += sizeof(float)) {
        double sum = 0;
        for (int tap = 0; tap < 9; ++tap)
          sum += down[tap / 3] * across[tap % 3] * taps[tap * pairs + pair];
        const auto rounded = static_cast<float>(sum);
        std::memcpy(next, &rounded, sizeof(float));
      }
    }
  }
  return std::move(result).Finish();
}

}  // namespace graphcc::cpu
