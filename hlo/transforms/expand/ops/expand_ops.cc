// Rewrites the ops that are only shorthand for others, so that neither the interpreter nor a
// backend has to know them.
//
//   %y = stablehlo.dot %a, %b
//   %z = "stablehlo.all_reduce"(%y) {replica_groups = [[0]]}
// becomes
//   %z = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
//
// Unknown custom calls, and collectives of several devices, stay to be refused.

#include "hlo/transforms/expand/ops/expand_ops.h"

#include <optional>

#include "hlo/ir/dims.h"
#include "hlo/transforms/called_computation.h"
#include "hlo/transforms/expand/ops/expanders.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"

namespace graphcc::hlo {
namespace expand {

Values InlineRegion(HloBuilder& b, mlir::Region& region, mlir::ValueRange arguments) {
  mlir::Block& block = region.front();
  for (auto [parameter, argument] : llvm::zip_equal(block.getArguments(), arguments)) {
    parameter.replaceAllUsesWith(argument);
  }
  const Values results(block.getTerminator()->getOperands());
  block.getTerminator()->erase();
  b.getBlock()->getOperations().splice(b.getInsertionPoint(), block.getOperations());
  return results;
}

namespace {

using expand::Expand;  // Or the overloads below would hide them.

// Nothing where the op stays.
using Outcome = std::optional<mlir::FailureOr<Values>>;

Values Expand(HloBuilder& b, DotOp op) {
  const Value product = b.DotGeneral(op.getLhs(), op.getRhs(), {}, {}, RankOf(op.getLhs()) - 1,
                                     Dims{0}, ElementTypeOf(op));
  product.getDefiningOp<DotGeneralOp>().setPrecisionConfigAttr(op.getPrecisionConfigAttr());
  return {product};
}

Values Expand(HloBuilder& b, BroadcastOp op) {
  const Value x = op.getOperand();
  return {b.Broadcast(x, ShapeOf(op), Sequence(RankOf(op) - RankOf(x), RankOf(x)))};
}

Outcome Unpack(GetTupleElementOp op) {
  auto tuple = op.getOperand().getDefiningOp<TupleOp>();
  if (!tuple) return std::nullopt;
  return Values{tuple.getVal()[op.getIndex()]};
}

// The work is done at once, and the future is a tuple.
Values Expand(HloBuilder& b, AsyncStartOp op) {
  return {b.create<TupleOp>(InlineRegion(b, op.getBody(), op.getOperands()))};
}

Outcome Unpack(AsyncDoneOp op) {
  auto tuple = op->getOperand(0).getDefiningOp<TupleOp>();
  if (!tuple) return std::nullopt;
  return Values(tuple.getVal());
}

// These say where or how to store a value. One device has no such choices to make.
mlir::FailureOr<Values> DropPlacement(HloBuilder& /*b*/, CustomCallOp call) {
  if (llvm::equal(call.getOperandTypes(), call.getResultTypes())) return Values(call.getInputs());
  return EmitCallError(call) << "changes the type of its operand, which needs several devices";
}

// `lax.empty` leaves its contents open. They are zeros, as in an export for the CPU.
mlir::FailureOr<Values> AllocateZeros(HloBuilder& b, CustomCallOp call) {
  if (call.getNumResults() == 1 && IsTensorOf(call.getType(0), IsElementType)) {
    return Values{b.ZerosLike(call.getResult(0))};
  }
  return EmitCallError(call) << "must return one tensor";
}

struct CallExpander {
  llvm::StringLiteral target;
  mlir::FailureOr<Values> (*expand)(HloBuilder&, CustomCallOp);
};

constexpr CallExpander kCallExpanders[] = {
    {"AllocateBuffer", AllocateZeros},
    {"ApproxTopK", ExpandApproxTopKCall},
    {"LayoutConstraint", DropPlacement},
    {"MoveToDevice", DropPlacement},
    {"MoveToHost", DropPlacement},
    {"SPMDFullToShardShape", DropPlacement},
    {"SPMDShardToFullShape", DropPlacement},
    {"Sharding", DropPlacement},
    {"TopK", ExpandTopKCall},
    {"annotate_device_placement", DropPlacement},
    {"mhlo.topk", ExpandTopKCall},
    {"xla.sdy.FuncResultSharding", DropPlacement},
    {"xla.sdy.GlobalToLocalShape", DropPlacement},
    {"xla.sdy.LocalToGlobalShape", DropPlacement},
    {"xla.sdy.PropagationBarrier", DropPlacement},
};

Outcome ExpandCall(HloBuilder& b, CustomCallOp call) {
  for (const CallExpander& row : kCallExpanders) {
    if (row.target == call.getCallTargetName()) return row.expand(b, call);
  }
  return std::nullopt;
}

Outcome ExpandAny(mlir::Operation* op) {
  HloBuilder b(op);
  if (IsCollective(op) && !InvolvesOtherDevices(op)) return ExpandCollective(b, op);
  return llvm::TypeSwitch<mlir::Operation*, Outcome>(op)
      .Case<AsyncStartOp, BatchNormGradOp, BatchNormInferenceOp, BatchNormTrainingOp, BroadcastOp,
            DotOp, chlo::RaggedDotOp, chlo::ScanOp, chlo::TopKOp>(
          [&](auto typed) { return Expand(b, typed); })
      .Case<AsyncDoneOp, GetTupleElementOp>([](auto typed) { return Unpack(typed); })
      .Case([&](CustomCallOp call) { return ExpandCall(b, call); })
      .Default([](auto) { return std::nullopt; });
}

// The functions are those that custom calls named.
void EraseLeftovers(mlir::ModuleOp module) {
  module.walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>([](TupleOp op) {
    if (op->use_empty()) op.erase();
  });
  if (module.lookupSymbol("main") == nullptr) return;
  mlir::SymbolTableCollection symbols;
  const mlir::SymbolUserMap users(symbols, module);
  for (auto function : llvm::make_early_inc_range(module.getOps<mlir::func::FuncOp>())) {
    if (function.getName() != "main" && users.useEmpty(function)) function.erase();
  }
}

}  // namespace
}  // namespace expand

mlir::LogicalResult ExpandOps(mlir::ModuleOp module) {
  const mlir::WalkResult result = module.walk([](mlir::Operation* op) -> mlir::WalkResult {
    const expand::Outcome outcome = expand::ExpandAny(op);
    if (!outcome) return mlir::success();
    if (failed(*outcome)) return mlir::failure();
    op->replaceAllUsesWith(**outcome);
    op->erase();
    return mlir::success();
  });
  if (result.wasInterrupted()) return mlir::failure();
  expand::EraseLeftovers(module);
  expand::ReplaceTokens(module);
  return mlir::success();
}

std::vector<llvm::StringRef> ExpandedCustomCalls() {
  std::vector<llvm::StringRef> targets;
  for (const auto& row : expand::kCallExpanders) targets.push_back(row.target);
  return targets;
}

}  // namespace graphcc::hlo
