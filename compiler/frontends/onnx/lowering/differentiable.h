// ONNX defines no gradients. Where an op has a corner, graphcc takes PyTorch's.

#pragma once

#include "compiler/frontends/onnx/lowering/site.h"

namespace graphcc::onnx {

// The same values as `outputs`, which the op's row has given, computed in another way if need be.
Values WithPyTorchSlopes(const Site& site, Values outputs);

}  // namespace graphcc::onnx
