#pragma once

#include "backends/common/weight_layout.h"
#include "backends/gpu/program.h"
#include "backends/gpu/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// Emits the function @main of a module whose buffers have been assigned, and adds its constants to
// `weights`. `kernel_count` numbers the kernels of all an object's programs.
Program EmitProgram(mlir::ModuleOp planned, const Target& target, int64_t& kernel_count,
                    codegen::WeightLayout& weights);

}  // namespace graphcc::gpu
