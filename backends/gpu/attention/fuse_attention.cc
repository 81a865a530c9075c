// Attention's scores grow with the square of the sequence, and three kernels would carry them
// through memory twice. One kernel needs only a tile of them at a time, in registers.
//
//   %s = stablehlo.dot_general %q, %k
//   %p = ... scale, mask and softmax of %s ...
//   %y = stablehlo.dot_general %p, %v
// becomes
//   %y = hlo.fusion(%q, %k, %mask, %v) { ... the same ops ... }
//
// Only this kind of fusion has a `dot_general` as its hero. It is made after the last pass that
// simplifies, so the emitter finds in it what was found here. Attention stays apart if something
// else reads its scores or weights, as a gradient does, or if its sizes do not suit the kernel.

#include "backends/gpu/attention/fuse_attention.h"

#include <cmath>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/gpu/attention/attention.h"
#include "backends/gpu/attention/tiling.h"
#include "backends/gpu/fusion_limits.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/builder/sum_products.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::gpu {
namespace {

using mlir::Operation;
using mlir::Value;
using Ops = llvm::SetVector<Operation*>;

// Each is emitted once for every score that a thread holds.
constexpr int64_t kMaxMaskOps = 24;

std::optional<Attention> FindFusible(hlo::DotGeneralOp mix) {
  std::optional<Attention> attention = Attention::EndingIn(mix);
  return attention && SuitsOneKernel(*attention) ? attention : std::nullopt;
}

bool IsFree(Operation* op) {
  auto constant = mlir::dyn_cast<hlo::ConstantOp>(op);
  return constant ? hlo::IsSplat(constant) : hlo::IsRearrangement(op) || mlir::isa<hlo::IotaOp>(op);
}

// A product with a constant, which the kernel that makes its operand could not do on the way.
bool IsLoneScaling(Operation* op) {
  if (!mlir::isa<hlo::MulOp>(op) || !hlo::SplatValue(op->getOperand(1))) return false;
  Operation* source = op->getOperand(0).getDefiningOp();
  while (mlir::isa_and_present<hlo::ReshapeOp, hlo::TransposeOp>(source)) {
    source = source->getOperand(0).getDefiningOp();
  }
  return source == nullptr || mlir::isa<hlo::SliceOp>(source);
}

// Adds the ops that lead to `pending`, as far back as they are free or `is_wanted`.
void AddProducers(llvm::SmallVector<Value> pending, llvm::function_ref<bool(Operation*)> is_wanted,
                  Ops& ops) {
  while (!pending.empty()) {
    Operation* op = pending.pop_back_val().getDefiningOp();
    if (op == nullptr || ops.contains(op) || !(IsFree(op) || is_wanted(op))) continue;
    ops.insert(op);
    llvm::append_range(pending, op->getOperands());
  }
}

Ops ChooseOps(const Attention& attention) {
  Ops ops = attention.ops;
  for (Value x = attention.Result(); !ops.contains(attention.mix);) {
    ops.insert(x.getDefiningOp());
    x = x.getDefiningOp()->getOperand(0);
  }
  AddProducers(
      {attention.query.value, attention.key.value, attention.value.value},
      [](Operation* op) { return IsFloatWidening(op) || IsLoneScaling(op); }, ops);

  llvm::SmallVector<Value> masks;
  for (Operation* op : llvm::drop_begin(attention.ops))
    llvm::append_range(masks, op->getOperands());
  int64_t budget = kMaxMaskOps;
  const auto is_better_not_stored = [&](Operation* op) {
    if (!codegen::CanEmitElementwise(op)) return false;
    const bool is_cheap = !hlo::IsFloat(hlo::ElementTypeOf(op->getOperand(0))) &&
                          !mlir::isa<hlo::DivOp, hlo::PowOp, hlo::RemOp>(op);
    const bool is_large =
        hlo::CountElements(op->getResult(0)) >= hlo::CountElements(attention.logits);
    return (is_cheap || is_large) && budget-- > 0;
  };
  AddProducers(masks, is_better_not_stored, ops);
  return ops;
}

// An exact quotient would cost as much as all the rest of the work on a score.
void MultiplyByReciprocal(hlo::DivOp op) {
  auto divisor = mlir::dyn_cast_if_present<mlir::FloatAttr>(hlo::SplatValue(op.getRhs()));
  const double reciprocal = divisor ? 1 / divisor.getValueAsDouble() : 0;
  if (!std::isnormal(static_cast<float>(reciprocal)) || hlo::ElementTypeOf(op).isF64()) return;
  hlo::HloBuilder b(op);
  const Value wide = b.Convert(op.getLhs(), b.getF32Type());
  op.replaceAllUsesWith(b.Convert(b.Mul(wide, b.Like(wide, reciprocal)), hlo::ElementTypeOf(op)));
  op.erase();
}

void Outline(const Attention& attention) {
  Value result = attention.Result();
  auto ops = ChooseOps(attention).takeVector();
  mlir::computeTopologicalSorting(ops);
  auto body = std::make_unique<mlir::Block>();
  mlir::OpBuilder b(result.getContext());
  b.setInsertionPointToStart(body.get());
  llvm::SmallVector<Value> inputs;
  mlir::IRMapping inside;
  for (Operation* op : ops) {
    for (const Value operand : op->getOperands()) {
      if (inside.contains(operand)) continue;
      inputs.push_back(operand);
      inside.map(operand, body->addArgument(operand.getType(), operand.getLoc()));
    }
    b.clone(*op, inside);
  }
  b.create<hlo::YieldOp>(result.getLoc(), inside.lookup(result));

  b.setInsertionPointAfterValue(result);
  auto fusion = b.create<hlo::FusionOp>(result.getLoc(), result.getType(), inputs);
  fusion.getComputation().push_back(body.release());
  result.replaceAllUsesWith(fusion.getResult(0));
  for (Operation* op : llvm::reverse(ops)) {
    if (op->use_empty()) op->erase();
  }
}

}  // namespace

mlir::LogicalResult ReserveAttention(mlir::ModuleOp module) {
  const auto unit = mlir::UnitAttr::get(module.getContext());
  module.walk([&](hlo::DotGeneralOp mix) {
    if (const std::optional<Attention> attention = FindFusible(mix)) {
      attention->scores->setAttr(hlo::kReservedAttribute, unit);
      mix->setAttr(hlo::kReservedAttribute, unit);
      for (Operation* op : attention->ops) {
        if (auto quotient = mlir::dyn_cast<hlo::DivOp>(op)) MultiplyByReciprocal(quotient);
      }
    }
  });
  return mlir::success();
}

mlir::LogicalResult FuseAttention(mlir::ModuleOp module) {
  llvm::SmallVector<hlo::DotGeneralOp> dots;
  module.walk([&](hlo::DotGeneralOp dot) { dots.push_back(dot); });
  // Each erases no other dot than an earlier one.
  for (const hlo::DotGeneralOp mix : dots) {
    if (const std::optional<Attention> attention = FindFusible(mix)) Outline(*attention);
  }
  // Should a rewrite have spoilt a reserved attention, its products are too large to be unrolled.
  module.walk([](hlo::DotGeneralOp dot) {
    if (dot->getParentOfType<hlo::FusionOp>() ||
        hlo::CountElements(dot) <= UnrollLimitsOf({}).tensor_elements) {
      return;
    }
    hlo::HloBuilder b(dot);
    dot.replaceAllUsesWith(hlo::SumProducts(b, dot));
    dot.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::gpu
