// Recognises the state with which a loop counts its steps.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/ir/ops.h"

namespace graphcc::hlo {

// If `value` is a signed scalar in the state of the body, and goes up by one in each step, then the
// constant that it starts from.
std::optional<int64_t> FirstCount(WhileOp loop, mlir::Value value);

// Such state, in a loop that runs for as long as it is less than a constant.
struct Counter {
  mlir::BlockArgument state;  // In the body.
  int64_t first;
  int64_t steps;
};
std::optional<Counter> FindCounter(WhileOp loop);

}  // namespace graphcc::hlo
