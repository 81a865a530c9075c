// The matrix emitter wants its right operand in panels, so that its inner loop reads one stream.
// Packing is spelled with ordinary ops: for a weight they fold away, and otherwise they fuse with
// whatever computes the operand.
//
//   %y = stablehlo.dot_general %x, %w : f32[64,30] by f32[30,40]
// becomes
//   %p = transpose(reshape(pad(%w))) : f32[3,30,16]
//   %y = hlo.packed_dot %x, %p
//
// Where packing would cost as much as the product, or the elements are too narrow to tile, the dot
// becomes a multiply and a reduce instead.

#include "backends/cpu/pack_dots.h"

#include <utility>

#include "backends/cpu/matrix_tiling.h"
#include "hlo/builder/builder.h"
#include "hlo/builder/sum_products.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::cpu {
namespace {

using hlo::Dims;
using hlo::Join;
using hlo::Sequence;
using mlir::Value;
using Operand = codegen::DotOperand;

// Rough costs in cycles.
constexpr double kCopyCyclesPerElement = 0.25;
constexpr double kTransposeCyclesPerElement = 1.0;

MatrixProblem ProblemOf(const Operand& lhs, const Operand& rhs) {
  return {.rows = lhs.Count(lhs.free),
          .columns = rhs.Count(rhs.free),
          .depth = lhs.Count(lhs.contracting),
          .element_bytes = hlo::ElementBytes(hlo::ElementTypeOf(lhs.value))};
}

// Walking down the columns of a large left operand would fetch a cache line at every step, again
// for each panel.
bool ShouldTranspose(const Operand& lhs, const Operand& rhs, const Target& target) {
  const MatrixProblem problem = ProblemOf(lhs, rhs);
  return !lhs.IsWindowed() && !lhs.RunsAlong(lhs.contracting) &&
         problem.rows * problem.depth * problem.element_bytes > target.l1_bytes &&
         problem.columns > ChoosePanelWidth(problem, target);
}

double EstimateCycles(const Operand& lhs, const Operand& rhs, bool transposes_result,
                      const Target& target) {
  const MatrixProblem problem = ProblemOf(lhs, rhs);
  const auto rows = static_cast<double>(problem.rows);
  const auto depth = static_cast<double>(problem.depth);
  const auto columns =
      static_cast<double>(llvm::alignTo(problem.columns, ChoosePanelWidth(problem, target)));
  double cycles = EstimateMultiplyCycles(problem, target);
  if (!rhs.IsConstant()) {
    cycles += depth * columns *
              (rhs.RunsAlong(rhs.free) ? kCopyCyclesPerElement : kTransposeCyclesPerElement);
  }
  if (!lhs.IsConstant() && ShouldTranspose(lhs, rhs, target)) {
    cycles += rows * depth * kTransposeCyclesPerElement;
  }
  if (transposes_result && problem.rows > 1 && problem.columns > 1) {
    cycles += rows * static_cast<double>(problem.columns) * kTransposeCyclesPerElement;
  }
  return cycles;
}

bool ShouldSwap(hlo::DotGeneralOp op, const Operand& lhs, const Operand& rhs,
                const Target& target) {
  if (lhs.IsWindowed()) return false;  // Packing would store every window.
  const bool transposed = codegen::IsWantedTransposed(op);
  return EstimateCycles(/*lhs=*/rhs, /*rhs=*/lhs, !transposed, target) <
         EstimateCycles(lhs, rhs, transposed, target);
}

bool IsWorthPacking(const Operand& lhs, const Operand& rhs) {
  const MatrixProblem problem = ProblemOf(lhs, rhs);
  if (problem.element_bytes < 4 || problem.depth == 1) return false;
  return problem.columns > 1 && (problem.rows > 1 || rhs.IsConstant());
}

Value PackPanels(hlo::HloBuilder& b, const Operand& rhs, int64_t width) {
  const Dims outer = Join(rhs.Sizes(rhs.batch), rhs.Sizes(rhs.contracting));
  const int64_t columns = rhs.Count(rhs.free);
  const int64_t panels = llvm::divideCeilSigned(columns, width);
  Value packed = b.Transpose(rhs.value, Join(rhs.batch, rhs.contracting, rhs.free));
  packed = b.Reshape(packed, Join(outer, Dims{columns}));
  packed = b.Pad(packed, b.Scalar(hlo::ElementTypeOf(packed), 0), Dims(outer.size() + 1),
                 Join(Dims(outer.size()), Dims{panels * width - columns}));
  packed = b.Reshape(packed, Join(outer, Dims{panels, width}));
  return b.Transpose(packed, Join(Sequence(0, rhs.batch.size()), Sequence(outer.size(), 1),
                                  Sequence(rhs.batch.size(), rhs.contracting.size()),
                                  Sequence(outer.size() + 1, 1)));
}

Value MultiplyPacked(hlo::HloBuilder& b, Operand lhs, Operand rhs, const Target& target) {
  codegen::FollowMemoryOfLhs(lhs, rhs);  // For the innermost loop.
  if (ShouldTranspose(lhs, rhs, target)) lhs = lhs.WithDepthLast(b);
  return MultiplyInPanels(b, lhs, rhs, ChoosePanelWidth(ProblemOf(lhs, rhs), target));
}

Value LowerDot(hlo::DotGeneralOp op, const Target& target) {
  const Operand lhs = Operand::Lhs(op);
  const Operand rhs = Operand::Rhs(op);
  hlo::HloBuilder b(op);
  const bool swap = ShouldSwap(op, lhs, rhs, target);
  const auto [streamed, packed] = swap ? std::tie(rhs, lhs) : std::tie(lhs, rhs);
  if (!IsWorthPacking(streamed, packed)) {
    // The products lie as the matrix does, so that it needs no transpose.
    const Operand& matrix = lhs.Count(lhs.free) > rhs.Count(rhs.free) ? lhs : rhs;
    return hlo::SumProducts(b, op, /*sums_last=*/!matrix.RunsAlong(matrix.free));
  }
  const Value product = MultiplyPacked(b, streamed, packed, target);
  return swap ? codegen::UndoSwap(b, op, product) : product;
}

}  // namespace

Value MultiplyInPanels(hlo::HloBuilder& b, const Operand& lhs, const Operand& rhs, int64_t width) {
  const Dims rows = Join(lhs.Sizes(lhs.batch), lhs.Sizes(lhs.free));
  const Value panels = PackPanels(b, rhs, width);
  const Value product = b.create<hlo::PackedDotOp>(
      hlo::TensorTypeOf(lhs.value).clone(Join(rows, Dims{rhs.Count(rhs.free)})), lhs.value, panels,
      lhs.batch, lhs.contracting);
  return b.Reshape(product, Join(rows, rhs.Sizes(rhs.free)));
}

Value MultiplyBySharedWeights(hlo::HloBuilder& b, Value lhs, const hlo::Literal& weights,
                              const Target& target) {
  const int64_t rank = hlo::RankOf(lhs);
  return MultiplyPacked(b, {lhs, {0, 1}, {rank - 1}, Sequence(2, rank - 3)},
                        {hlo::CreateConstant(b, b.getLoc(), weights), {0}, {1}, {2}}, target);
}

mlir::LogicalResult PackDots(mlir::ModuleOp module, const Target& target) {
  module.walk([&](hlo::DotGeneralOp op) {
    if (op->hasAttr(hlo::kReservedAttribute)) return;
    op.replaceAllUsesWith(LowerDot(op, target));
    op.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::cpu
