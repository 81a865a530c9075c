// Rows as short as the 3 of [n, 3] fill no vector. Element-wise ops run through them as one long
// row, but an op that treats the three apart does better with `n` last.

#pragma once

#include <optional>

#include "hlo/transforms/layout/sites.h"

namespace graphcc::hlo::layout {

// Whether `site` has to work a short row at a time, which it would not under `label_order`.
bool EscapesShortRows(const Site& site, const Order& label_order);

// The order with the last long dimension moved to the end, if `site` escapes short rows by it.
std::optional<Order> LongDimensionLast(const Site& site);

// What `site` saves under such an order, where transposing an element costs 1.
double Saving(const Site& site, const Order& label_order);

}  // namespace graphcc::hlo::layout
