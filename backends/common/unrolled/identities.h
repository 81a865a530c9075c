// What is known of a node from its operands, when not all are constant. This resolves the masks and
// the clamped indices of an unrolled loop. Float arithmetic is left alone: 0 * x may be NaN.

#pragma once

#include <optional>

#include "backends/common/unrolled/scalar_graph.h"

namespace graphcc::codegen {

// An operand or a constant that equals `node`, or kNone.
NodeId FindSimplerNode(ScalarGraph& graph, const Node& node);

std::optional<hlo::Range> InferRange(const ScalarGraph& graph, const Node& node);

}  // namespace graphcc::codegen
