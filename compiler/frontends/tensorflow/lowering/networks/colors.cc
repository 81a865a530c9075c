// Color spaces and adjustments. Channels are last, and a hue runs from 0 to 1.

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"

namespace graphcc::tf::networks {
namespace {

struct Color {
  Expr Saturation() const { return Where(value > 0, chroma / value, 0); }

  Expr hue;
  Expr chroma;  // The largest channel minus the smallest.
  Expr value;   // The largest.
};

int64_t LastDimension(Expr x) { return std::ssize(x.shape()) - 1; }

Expr Channel(Expr x, int64_t i) { return Slice(x, LastDimension(x), i, i + 1); }

mlir::LogicalResult CheckColors(const Site& site) {
  if (failed(site.CheckRank(0, 1)) || failed(site.CheckInputShape(1, {}))) return mlir::failure();
  return site.CheckInputShape(0, hlo::Join(ShapeOf(site.inputs[0]).drop_back(), Dims{3}));
}

Color FromRgb(Expr rgb) {
  const Expr red = Channel(rgb, 0), green = Channel(rgb, 1), blue = Channel(rgb, 2);
  const Expr value = Max(Max(red, green), blue);
  const Expr chroma = value - Min(Min(red, green), blue);
  const Expr sixths =
      Where(red == value, (green - blue) / chroma,
            Where(green == value, (blue - red) / chroma + 2, (red - green) / chroma + 4));
  const Expr hue = Where(chroma > 0, sixths / 6, 0);
  return {Where(hue < 0, hue + 1, hue), chroma, value};
}

Value ToRgb(const Site& site, const Color& color) {
  const Expr sixths = color.hue * 6;
  const auto dimmed = [&](Expr amount) { return color.value - color.chroma * Clamp(amount, 0, 1); };
  return LikeInput(site, hlo::Concatenate({dimmed(2 - Abs(sixths - 3)), dimmed(Abs(sixths - 2) - 1),
                                           dimmed(Abs(sixths - 4) - 1)},
                                          LastDimension(sixths)));
}

Lowered LowerRgbToHsv(const Site& site) {
  if (failed(CheckColors(site))) return mlir::failure();
  const Color color = FromRgb(WideInput(site, 0));
  return LikeInput(site, hlo::Concatenate({color.hue, color.Saturation(), color.value},
                                          LastDimension(color.hue)));
}

Lowered LowerHsvToRgb(const Site& site) {
  if (failed(CheckColors(site))) return mlir::failure();
  const Expr hsv = WideInput(site, 0);
  const Expr value = Channel(hsv, 2);
  return ToRgb(site, {Channel(hsv, 0), Channel(hsv, 1) * value, value});
}

Expr Amount(const Site& site, Expr like) { return Cast(InputExpr(site, 1), like.element()); }

Lowered LowerAdjustHue(const Site& site) {
  if (failed(CheckColors(site))) return mlir::failure();
  Color color = FromRgb(WideInput(site, 0));
  const Expr turned = color.hue + Amount(site, color.hue);
  color.hue = turned - Floor(turned);
  return ToRgb(site, color);
}

Lowered LowerAdjustSaturation(const Site& site) {
  if (failed(CheckColors(site))) return mlir::failure();
  Color color = FromRgb(WideInput(site, 0));
  color.chroma = Clamp(color.Saturation() * Amount(site, color.hue), 0, 1) * color.value;
  return ToRgb(site, color);
}

Lowered LowerAdjustContrast(const Site& site) {
  if (failed(site.CheckRank(0, 3)) || failed(site.CheckInputShape(1, {}))) return mlir::failure();
  const Expr x = WideInput(site, 0);
  const Dims plane = hlo::Sequence(LastDimension(x) - 2, 2);
  const Expr mean = Sum(x, plane) / (x.size(plane[0]) * x.size(plane[1]));
  return LikeInput(site, (x - mean) * Amount(site, x) + mean);
}

constexpr Lowering kLowerings[] = {
    {"AdjustContrastv2", "fg", LowerAdjustContrast},
    {"AdjustHue", "fg", LowerAdjustHue},
    {"AdjustSaturation", "fg", LowerAdjustSaturation},
    {"HSVToRGB", "f", LowerHsvToRgb},
    {"RGBToHSV", "f", LowerRgbToHsv},
};

}  // namespace

llvm::ArrayRef<Lowering> ColorLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
