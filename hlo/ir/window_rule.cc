#include "hlo/ir/window_rule.h"

#include "hlo/ir/dims.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

template <typename Attribute>
bool IsGiven(Attribute list) {
  return list && !list.empty();
}

bool CheckSteps(ShapeRule& rule, llvm::StringRef id, llvm::StringRef name,
                mlir::DenseI64ArrayAttr list, int64_t rank) {
  return !IsGiven(list) ||
         (rule.CheckCount(id, name, list, rank) && rule.CheckAtLeast(id, name, list, 1));
}

bool CheckAttributes(ShapeRule& rule, llvm::StringRef id, const WindowAttributes& window,
                     int64_t rank) {
  return CheckSteps(rule, id, "window stride", window.strides, rank) &&
         CheckSteps(rule, id, "base dilation", window.base_dilations, rank) &&
         CheckSteps(rule, id, "window dilation", window.window_dilations, rank) &&
         rule.Check(!IsGiven(window.reversal) || window.reversal.size() == rank, id,
                    "window reversal must have length {0}", rank) &&
         (!IsGiven(window.padding) ||
          rule.Check(ShapesAgree(window.padding.getType().getShape(), {rank, 2}), id,
                     "padding must be i64[{0},2], but is {1}", rank, window.padding.getType()));
}

}  // namespace

Window Window::OfSizes(Integers sizes) {
  const size_t rank = sizes.size();
  return {.sizes = Shape(sizes),
          .strides = Shape(rank, 1),
          .padding_low = Shape(rank, 0),
          .padding_high = Shape(rank, 0),
          .base_dilations = Shape(rank, 1),
          .window_dilations = Shape(rank, 1),
          .reversal = llvm::SmallVector<bool>(rank, false)};
}

WindowAttributes WindowAttributes::Of(const Window& window, mlir::Builder& builder) {
  auto unless_ones = [&](Integers list) {
    return AllAre(list, 1) ? nullptr : builder.getDenseI64ArrayAttr(list);
  };
  WindowAttributes attributes;
  attributes.strides = unless_ones(window.strides);
  attributes.base_dilations = unless_ones(window.base_dilations);
  attributes.window_dilations = unless_ones(window.window_dilations);
  if (llvm::is_contained(window.reversal, true)) {
    attributes.reversal = builder.getDenseBoolArrayAttr(window.reversal);
  }
  Shape pairs;
  for (auto [low, high] : llvm::zip_equal(window.padding_low, window.padding_high)) {
    pairs.append({low, high});
  }
  if (!AllAre(pairs, 0)) {
    attributes.padding = mlir::DenseIntElementsAttr::get(
        mlir::RankedTensorType::get({std::ssize(pairs) / 2, 2}, builder.getI64Type()), pairs);
  }
  return attributes;
}

Window WindowAttributes::ToWindow(Integers sizes) const {
  Window window = Window::OfSizes(sizes);
  if (IsGiven(strides)) window.strides = Shape(strides.asArrayRef());
  if (IsGiven(base_dilations)) window.base_dilations = Shape(base_dilations.asArrayRef());
  if (IsGiven(window_dilations)) window.window_dilations = Shape(window_dilations.asArrayRef());
  if (IsGiven(reversal)) window.reversal = llvm::SmallVector<bool>(reversal.asArrayRef());
  if (IsGiven(padding)) {
    auto amounts = padding.getValues<int64_t>();
    for (int64_t d = 0; d < window.rank(); ++d) {
      window.padding_low[d] = amounts[2 * d];
      window.padding_high[d] = amounts[2 * d + 1];
    }
  }
  return window;
}

std::optional<int64_t> DilatedSize(int64_t size, int64_t step) {
  if (size == 0) return 0;
  if (size - 1 > (kMaxElements - 1) / step) return std::nullopt;
  return (size - 1) * step + 1;
}

std::optional<Shape> WindowPositions(ShapeRule& rule, llvm::StringRef id, Integers input,
                                     Integers sizes, const WindowAttributes& attributes) {
  const int64_t rank = std::ssize(input);
  if (!rule.CheckCount(id, "window size", sizes, rank) ||
      !CheckAttributes(rule, id, attributes, rank)) {
    return std::nullopt;
  }
  const Window window = attributes.ToWindow(sizes);
  if (!rule.CheckAtLeast(id, "low padding", window.padding_low, -kMaxElements) ||
      !rule.CheckAtLeast(id, "high padding", window.padding_high, -kMaxElements)) {
    return std::nullopt;
  }
  Shape positions(rank, kDynamic);
  for (int64_t d = 0; d < rank; ++d) {
    if (input[d] == kDynamic || sizes[d] == kDynamic) continue;
    const std::optional<int64_t> base = DilatedSize(input[d], window.base_dilations[d]);
    const std::optional<int64_t> span = DilatedSize(sizes[d], window.window_dilations[d]);
    if (!rule.Check(base && span, id, "window dimension {0} is too large when dilated", d)) {
      return std::nullopt;
    }
    const int64_t padded = window.padding_low[d] + *base + window.padding_high[d];
    positions[d] = padded == 0 || *span > padded ? 0 : (padded - *span) / window.strides[d] + 1;
  }
  return positions;
}

}  // namespace graphcc::hlo
