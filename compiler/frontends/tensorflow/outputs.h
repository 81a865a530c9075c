// What the attributes of a node say about its outputs, before anything is lowered.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// The DataType of an output, or 0 if the attributes do not settle it.
int64_t OutputType(const Node& node, int64_t index);

// The tensors that nothing consumes, without the machinery for saving, initialising and logging.
std::vector<TensorName> FindLooseEnds(const Function& graph);

}  // namespace graphcc::tf
