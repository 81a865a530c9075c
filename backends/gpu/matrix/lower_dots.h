#pragma once

#include "backends/gpu/target.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// Marks a packed dot whose operands are f16 or bf16, or are f32 and may be rounded to tf32.
inline constexpr llvm::StringLiteral kTensorCoresAttribute = "gpu.tensor_cores";

// Rewrites each dot that is not reserved as `hlo.packed_dot`, or as a multiply and a reduce.
mlir::LogicalResult LowerDots(mlir::ModuleOp module, const Target& target);

}  // namespace graphcc::gpu
