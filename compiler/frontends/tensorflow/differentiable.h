// The ops whose gradient in TensorFlow is not the chain rule of their usual lowering.

#pragma once

#include <optional>

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// The same values as `outputs`, which the op's row has given, computed in another way if need be.
Values WithTensorFlowSlopes(const Site& site, Values outputs);

// For a node that quantizes: a function from the cotangent of its output, and from its inputs, to
// the cotangents of its first inputs.
std::optional<Function> StraightThroughEstimator(const Node& node);

}  // namespace graphcc::tf
