// Non-maximum suppression. Unless its result is padded, the number of boxes that it takes must be
// known at compile time.

#include <limits>

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"

namespace graphcc::tf::networks {
namespace {

constexpr double kNoScore = -std::numeric_limits<double>::infinity();

// Both are [axis, box].
struct Boxes {
  Expr low;
  Expr high;
};

Expr Area(const Boxes& boxes) {
  const Expr sides = Max(boxes.high - boxes.low, 0);
  return Reshape(Slice(sides, 0, 0, 1) * Slice(sides, 0, 1, 2), sides.size(1));
}

// The intersection over the union, of each box with the one at `index`.
Expr Overlaps(const Boxes& all, Expr index) {
  const Boxes one = {At(all.low, 1, index), At(all.high, 1, index)};
  const Expr shared = Area({Max(all.low, one.low), Min(all.high, one.high)});
  return Where(shared > 0, shared / (Area(all) + Area(one) - shared), 0);
}

// Takes the best box that is left, and strikes out those that overlap it, until enough are taken.
Values Suppress(const Site& site, int64_t limit) {
  hlo::HloBuilder& b = site.b;
  Expr taken = Full(b, limit, b.getI32Type(), 0);
  Expr count(b, b.I32(0));
  Expr scores = WideInput(site, 1);
  if (limit == 0 || scores.size(0) == 0) return {taken.value(), count.value()};

  const Expr corners = Transpose(WideInput(site, 0), {1, 0});
  const Expr first = Slice(corners, 0, 0, 2), second = Slice(corners, 0, 2, 4);
  const Boxes boxes = {Min(first, second), Max(first, second)};
  const Expr most_overlap = Cast(WideInput(site, 3), scores.element());
  const Expr least =
      site.Input(4) ? Cast(WideInput(site, 4), scores.element()) : FullLike(scores, kNoScore);
  scores = Where(scores > least, scores, kNoScore);
  hlo::While(
      {&taken, &count, &scores}, [&] { return Any(scores > kNoScore, 0) & (count < limit); },
      [&] {
        const Expr best = hlo::Cast({b, hlo::ArgExtreme(b, scores.value(), 0, hlo::Extreme::kMax)},
                                    count.element());
        const Expr is_out = (Overlaps(boxes, best) > most_overlap) | (Indices(scores, 0) == best);
        scores = Where(is_out, kNoScore, scores);
        taken = Replace(taken, 0, count, Reshape(best, 1));
        count = count + 1;
      });
  return {taken.value(), count.value()};
}

Lowered LowerNonMaxSuppression(const Site& site) {
  const FailureOr<int64_t> limit = site.KnownInt(2);
  if (failed(limit) || failed(site.CheckShape(*limit)) || failed(site.CheckRank(1, 1, 1)) ||
      failed(site.CheckInputShape(0, {ShapeOf(site.inputs[1])[0], 4})) ||
      failed(site.CheckInputShapes({3, 4}, {}))) {
    return mlir::failure();
  }
  Values results = Suppress(site, *limit);
  if (site.Flag("pad_to_max_output_size")) return results;
  const FailureOr<int64_t> count =
      site.KnownPath(results[1], "number of boxes", "it has no pad_to_max_output_size");
  if (failed(count)) return mlir::failure();
  results[0] = site.b.SliceInDim(results[0], 0, 0, *count);
  return results;
}

constexpr Lowering kLowerings[] = {
    {"NonMaxSuppressionV2", "ffig", LowerNonMaxSuppression},
    {"NonMaxSuppressionV3", "ffigg", LowerNonMaxSuppression},
    {"NonMaxSuppressionV4", "ffigg", LowerNonMaxSuppression, "selected_indices valid_outputs"},
};

}  // namespace

llvm::ArrayRef<Lowering> BoxLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
