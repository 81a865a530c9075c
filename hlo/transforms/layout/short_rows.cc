#include "hlo/transforms/layout/short_rows.h"

#include <algorithm>
#include <utility>

#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::layout {
namespace {

constexpr int64_t kLong = 16;
constexpr int64_t kVectorElements = 8;

// Smaller tensors are kept in registers.
constexpr int64_t kSmallElements = 256;

// For each element, with rows of up to half a vector. Other ops gain too, as they share a kernel.
constexpr double kSavingOfEscape = 0.7;
constexpr double kSavingOfNeighbour = 0.15;

Order WideDimensions(const Port& port) { return port.Wide(Sequence(0, RankOf(port.value))); }

int64_t RowLength(const Port& port) {
  const Order wide = WideDimensions(port);
  return wide.empty() ? 1 : ShapeOf(port.value)[wide.back()];
}

// The labels and sizes that follow `label` in `port`, if it has that label.
std::optional<Dims> Tail(const Port& port, int64_t label) {
  std::optional<Dims> tail;
  for (const int64_t d : WideDimensions(port)) {
    if (tail) tail->append({port.labels[d], ShapeOf(port.value)[d]});
    if (port.labels[d] == label) tail.emplace();
  }
  return tail;
}

}  // namespace

bool EscapesShortRows(const Site& site, const Order& label_order) {
  if (mlir::isa<GatherOp, ReshapeOp>(site.op)) return false;
  const Port& largest = site.LargestPort();
  const int64_t length = RowLength(largest);
  if (length == 1 || length >= kLong || length == kVectorElements) return false;
  const int64_t last = largest.Wide(largest.OrderUnder(label_order)).back();
  if (ShapeOf(largest.value)[last] < kLong) return false;
  const int64_t label = largest.labels[last];
  return llvm::any_of(site.ports, [&](const Port& port) {
    return port.size() > 1 && Tail(port, label) != Tail(largest, label);
  });
}

std::optional<Order> LongDimensionLast(const Site& site) {
  const Port& largest = site.LargestPort();
  if (largest.size() <= kSmallElements) return std::nullopt;
  for (int64_t d = RankOf(largest.value) - 1; d >= 0; --d) {
    if (ShapeOf(largest.value)[d] < kLong) continue;
    const std::optional<Order> order =
        site.LabelOrderFor(largest, Join(DimensionsExcept(RankOf(largest.value), d), Dims{d}));
    return order && EscapesShortRows(site, *order) ? order : std::nullopt;
  }
  return std::nullopt;
}

double Saving(const Site& site, const Order& label_order) {
  if (mlir::isa<CaseOp, ReshapeOp, WhileOp>(site.op)) return 0;
  const Port& largest = site.LargestPort();
  int64_t touched = largest.size();
  if (mlir::isa<DynamicSliceOp, GatherOp, SliceOp>(site.op)) touched = site.ports.back().size();
  if (mlir::isa<DynamicUpdateSliceOp>(site.op)) touched = site.ports[1].size();
  const double waste = std::min(1.0, kVectorElements / (2.0 * RowLength(largest)));
  return static_cast<double>(touched) * waste *
         (EscapesShortRows(site, label_order) ? kSavingOfEscape : kSavingOfNeighbour);
}

}  // namespace graphcc::hlo::layout
