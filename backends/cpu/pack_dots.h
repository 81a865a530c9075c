#pragma once

#include <cstdint>

#include "backends/common/planning/dot_operand.h"
#include "backends/cpu/target.h"
#include "hlo/builder/builder.h"
#include "hlo/literal/literal.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

// Replaces each dot_general with the form that suits it: `hlo.packed_dot`, or a sum of products.
// Operands must have the result's element type.
mlir::LogicalResult PackDots(mlir::ModuleOp module, const Target& target);

// An `hlo.packed_dot` for which `rhs` is cut into panels of `width` columns.
mlir::Value MultiplyInPanels(hlo::HloBuilder& b, const codegen::DotOperand& lhs,
                             const codegen::DotOperand& rhs, int64_t width);

// [outer, batch, rows..., depth] by [batch, depth, columns], as an `hlo.packed_dot`.
mlir::Value MultiplyBySharedWeights(hlo::HloBuilder& b, mlir::Value lhs,
                                    const hlo::Literal& weights, const Target& target);

}  // namespace graphcc::cpu
