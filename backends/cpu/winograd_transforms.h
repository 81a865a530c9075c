// The linear maps of Winograd's F(m, 3), which gives m outputs of a filter with three taps from
// m + 2 products. It evaluates polynomials at 0, at pairs of points +p and -p, and at infinity.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::cpu {

class WinogradTransforms {
 public:
  using Values = hlo::HloBuilder::Values;

  // `points` are the positive ones.
  explicit constexpr WinogradTransforms(llvm::ArrayRef<double> points) : points_(points) {}

  int64_t outputs() const { return 2 * std::ssize(points_); }
  int64_t products() const { return outputs() + 2; }

  // These work on squares, whose elements are tensors and are listed row by row.
  Values TransformInputs(hlo::HloBuilder& b, const Values& inputs) const;
  Values TransformProducts(hlo::HloBuilder& b, const Values& products) const;

  // From f32[3, 3, inputs, outputs] to f32[products * products, inputs, outputs].
  hlo::Literal TransformFilter(const hlo::Literal& filter) const;

 private:
  llvm::ArrayRef<double> points_;
};

}  // namespace graphcc::cpu
