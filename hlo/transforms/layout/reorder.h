#pragma once

#include "hlo/transforms/layout/sites.h"

namespace graphcc::hlo::layout {

// Makes `site` work in this order, between transposes that keep the change from the other ops.
void Reorder(const Site& site, const Order& label_order);

}  // namespace graphcc::hlo::layout
