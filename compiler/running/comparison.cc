#include "compiler/running/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "hlo/ir/ops.h"
#include "hlo/literal/scalar.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc {
namespace {

constexpr double kInexcusable = std::numeric_limits<double>::infinity();
constexpr unsigned kTf32Precision = 11;

unsigned Precision(const hlo::ScalarType& type) {
  return llvm::APFloat::semanticsPrecision(type.semantics());
}

// The median of those that are neither zero nor infinite. A mask of -1e30 would sway a mean.
double TypicalMagnitude(const hlo::Literal& tensor, const hlo::ScalarType& type) {
  std::vector<double> magnitudes;
  for (int64_t i = 0; i < tensor.num_elements(); ++i) {
    const double magnitude = std::abs(type.ToComplex(type.Load(tensor.bytes(), i)));
    if (magnitude > 0 && std::isfinite(magnitude)) magnitudes.push_back(magnitude);
  }
  if (magnitudes.empty()) return 0;
  const auto middle = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 2;
  std::ranges::nth_element(magnitudes, middle);
  return *middle;
}

double RelativeError(hlo::Complex actual, hlo::Complex expected, double typical) {
  const auto are_same = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  if (are_same(actual.real(), expected.real()) && are_same(actual.imag(), expected.imag()))
    return 0;
  const double error = std::abs(actual - expected) / (std::abs(expected) + typical);
  return std::isnan(error) ? kInexcusable : error;
}

}  // namespace

double DefaultTolerance(mlir::ModuleOp module, bool allow_tf32) {
  unsigned precision = allow_tf32 ? kTf32Precision : std::numeric_limits<double>::digits;
  module.walk([&](mlir::Operation* op) {
    if (!op->hasTrait<hlo::Elementwise>() &&
        !mlir::isa<hlo::ConvolutionOp, hlo::CustomCallOp, hlo::DotGeneralOp>(op)) {
      return;
    }
    for (const mlir::Value result : op->getResults()) {
      const hlo::ScalarType type(hlo::ElementTypeOf(result));
      if (!type.is_integer()) precision = std::min(precision, Precision(type));
    }
  });
  return std::exp2((1.0 - precision) / 2);
}

Difference Compare(const hlo::Literal& actual, const hlo::Literal& expected, double tolerance) {
  const hlo::ScalarType type(expected.element_type());
  const double typical = type.is_integer() ? 0 : TypicalMagnitude(expected, type);
  const auto error_of = [&](hlo::Scalar a, hlo::Scalar b) {
    if (type.is_integer()) return type.ToInteger(a) == type.ToInteger(b) ? 0 : kInexcusable;
    return RelativeError(type.ToComplex(a), type.ToComplex(b), typical);
  };
  Difference difference;
  for (int64_t i = 0; i < expected.num_elements(); ++i) {
    const double error = error_of(type.Load(actual.bytes(), i), type.Load(expected.bytes(), i));
    if (error > tolerance) ++difference.count;
    if (error <= difference.error) continue;
    difference.error = error;
    difference.worst = i;
  }
  return difference;
}

std::string FormatPosition(const hlo::Literal& tensor, int64_t index) {
  std::vector<int64_t> position(tensor.shape().size());
  for (size_t dimension = position.size(); dimension-- > 0;) {
    position[dimension] = index % tensor.shape()[dimension];
    index /= tensor.shape()[dimension];
  }
  return llvm::formatv("[{0:$[,]}]", llvm::iterator_range(position));
}

std::string FormatElement(const hlo::Literal& tensor, int64_t index) {
  const hlo::ScalarType type(tensor.element_type());
  const hlo::Scalar element = type.Load(tensor.bytes(), index);
  if (type.is_signed()) return std::to_string(static_cast<int64_t>(type.ToInteger(element)));
  if (type.is_integer()) return std::to_string(type.ToInteger(element));
  const int digits = static_cast<int>(std::ceil(Precision(type) * std::log10(2))) + 1;
  const hlo::Complex value = type.ToComplex(element);
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << llvm::format("%.*g", digits, value.real());
  if (type.is_complex()) stream << llvm::format("%+.*gi", digits, value.imag());
  return text;
}

}  // namespace graphcc
