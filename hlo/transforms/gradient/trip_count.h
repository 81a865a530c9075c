// What is known of a loop's steps at compile time.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/ir/ops.h"

namespace graphcc::hlo::gradient {

// How often the body runs, if that follows from constants. The condition may have any form.
std::optional<int64_t> TripCount(WhileOp loop);

// Whether `value` is state of the body that goes 0, 1, ... and does not wrap around in `steps`.
bool CountsSteps(WhileOp loop, mlir::Value value, int64_t steps);

}  // namespace graphcc::hlo::gradient
