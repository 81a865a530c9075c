#include "compiler/frontends/onnx/lowering/pixels.h"

#include <utility>

#include "hlo/builder/indexing.h"

namespace graphcc::onnx {

Expr FloatImage(const Site& site) {
  const Expr x(site.b, site.inputs[0]);
  if (hlo::BitWidth(x.element()) < 32) return Cast(x, site.b.getF32Type());
  return hlo::IsFloat(x.element()) ? x : Cast(x, site.b.getF64Type());
}

Taps LinearTaps(Expr place) {
  const Expr below = Floor(place);
  const Expr fraction = place - below;
  return {{below, 1 - fraction}, {below + 1, fraction}};
}

// Keys' kernel, with the coefficient that PyTorch uses.
Taps CubicTaps(Expr place) {
  constexpr double kA = -0.75;
  const auto near = [](Expr t) { return ((kA + 2) * t - (kA + 3)) * t * t + 1; };
  const auto far = [](Expr t) { return kA * (t - 1) * (t - 2) * (t - 2); };
  const Expr below = Floor(place);
  const Expr fraction = place - below;
  return {{below - 1, far(fraction + 1)},
          {below, near(fraction)},
          {below + 1, near(1 - fraction)},
          {below + 2, far(2 - fraction)}};
}

llvm::SmallVector<Expr> WeightedPixels(Expr image, llvm::ArrayRef<Taps> taps) {
  hlo::HloBuilder& b = image.builder();
  const int64_t area = hlo::Product(image.shape().drop_front(2));
  const mlir::Type index_type = hlo::IndexTypeFor(b, area);

  struct Choice {
    Expr index, is_inside, weight;
  };
  llvm::SmallVector<Choice, 1> choices = {
      {Full(b, {}, index_type, 0), Full(b, {}, b.getI1Type(), 1), Full(b, {}, image.element(), 1)}};
  for (int64_t d = 0; d < std::ssize(taps); ++d) {
    const int64_t size = image.size(2 + d);
    for (const Choice& outer : std::exchange(choices, {})) {
      for (const Tap& tap : taps[d]) {
        choices.push_back({outer.index * size + Cast(tap.pixel, index_type),
                           outer.is_inside & (tap.pixel >= 0) & (tap.pixel < size),
                           outer.weight * tap.weight});
      }
    }
  }

  const Expr rows = Transpose(Reshape(image, {image.size(0), image.size(1), area}), {0, 2, 1});
  return llvm::map_to_vector(choices, [&](const Choice& choice) {
    const Expr indices = Reshape(choice.index, choice.index.shape().drop_back());
    const Expr pixels(b, hlo::Take(b, rows.value(), indices.value(), 1, /*batch_rank=*/1));
    return Where(choice.is_inside, pixels * choice.weight, 0);
  });
}

Expr Sample(Expr image, llvm::ArrayRef<Taps> taps) {
  const llvm::SmallVector<Expr> terms = WeightedPixels(image, taps);
  return std::accumulate(terms.begin() + 1, terms.end(), terms.front());
}

}  // namespace graphcc::onnx
