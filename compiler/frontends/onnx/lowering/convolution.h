// What quantized and deformable convolutions share with plain ones.

#pragma once

#include "compiler/frontends/onnx/lowering/site.h"
#include "hlo/builder/image.h"

namespace graphcc::onnx {

// Whether the attribute `name` counts groups that `channels` divide into.
mlir::LogicalResult CheckGroups(const Site& site, llvm::StringRef name, int64_t channels);

// Checks input 0 against the input `weights`.
FailureOr<hlo::Window> ReadConvolution(const Site& site, size_t weights);

// Adds an input with one element for each channel of `y`, unless it is left out.
FailureOr<Value> AddBias(const Site& site, Value y, size_t input);

}  // namespace graphcc::onnx
