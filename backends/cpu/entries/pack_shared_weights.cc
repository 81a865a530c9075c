// PackDots chooses which operand to pack, and the width of its panels, for the number of rows at
// hand. So each entry of an object would get its own copy of a weight:
//
//   f32[1,512] by f32[512,512]     packs the weight as f32[32,512,16]
//   f32[32,512] by f32[512,512]    packs it as f32[8,512,64]
//
// This pass runs before it, and always packs the weight, in the panels that suit many rows. Few
// rows can use those too, while many rows would be slow on narrow ones.

#include "backends/cpu/entries/pack_shared_weights.h"

#include <utility>

#include "backends/common/planning/dot_operand.h"
#include "backends/cpu/matrix_tiling.h"
#include "backends/cpu/pack_dots.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"

namespace graphcc::cpu {
namespace {

using codegen::DotOperand;

// A multiple of every tile's height.
constexpr int64_t kManyRows = 840;

// Null for a weight that is never worth packing.
mlir::Value Multiply(hlo::HloBuilder& b, DotOperand data, DotOperand weight, const Target& target) {
  const MatrixProblem problem = {
      .rows = kManyRows,
      .columns = weight.Count(weight.free),
      .depth = weight.Count(weight.contracting),
      .element_bytes = hlo::ElementBytes(hlo::ElementTypeOf(weight.value))};
  if (problem.element_bytes < 4 || problem.depth == 1 || problem.columns == 1) return nullptr;
  codegen::FollowMemoryOfLhs(data, weight);
  if (!data.IsWindowed() && !data.RunsAlong(data.contracting) &&
      hlo::ByteSize(data.value.getType()) > target.l1_bytes) {
    data = data.WithDepthLast(b);
  }
  return MultiplyInPanels(b, data, weight, ChoosePanelWidth(problem, target));
}

}  // namespace

mlir::LogicalResult PackSharedWeights(mlir::ModuleOp module, const Target& target) {
  module.walk([&](hlo::DotGeneralOp op) {
    DotOperand data = DotOperand::Lhs(op);
    DotOperand weight = DotOperand::Rhs(op);
    if (op->hasAttr(hlo::kReservedAttribute) || data.IsConstant() == weight.IsConstant()) return;
    const bool is_swapped = data.IsConstant();
    if (is_swapped) std::swap(data, weight);
    hlo::HloBuilder b(op);
    const mlir::Value product = Multiply(b, data, weight, target);
    if (!product) return;
    op.replaceAllUsesWith(is_swapped ? codegen::UndoSwap(b, op, product) : product);
    op.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::cpu
