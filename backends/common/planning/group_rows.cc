// Softmax is three kernels, and each would carry the whole tensor through the caches. But a row of
// one needs only the same row of the one before, so a few rows can pass through all three while
// they are in the nearest cache. Values that only the group reads are never stored whole.
//
//   %max = hlo.fusion(%x)
//   %sum, %exp = hlo.fusion(%x, %max)
//   %y = hlo.fusion(%exp, %sum)
// becomes
//   %y = hlo.fusion(%x) <{row_blocks = #hlo.row_blocks<1, 512, 4>}> { ... the same three ... }
//
// row_plan.cc chooses the groups; this file only rewrites.

#include "backends/common/planning/group_rows.h"

#include "backends/common/planning/fusion_body.h"
#include "backends/common/planning/row_plan.h"
#include "backends/common/planning/views.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::codegen {
namespace {

using hlo::FusionOp;

// Moves the members into the body of a new fusion.
void Outline(const RowGroup& group) {
  llvm::SetVector<mlir::Operation*> members;
  llvm::SmallVector<mlir::Value> results;
  for (FusionOp member : group.members) {
    members.insert(member);
    for (const mlir::Value result : member.getResults()) {
      const auto is_outside = [&](mlir::OpOperand* use) {
        return !members.contains(use->getOwner());
      };
      if (members.size() == 1 || llvm::any_of(UsesThroughViews(result), is_outside)) {
        results.push_back(result);
      }
    }
  }

  FusionBody body;
  mlir::OpBuilder builder(group.blocks.getContext());
  builder.setInsertionPointToStart(body.block());
  mlir::IRMapping inside;
  for (mlir::Operation* member : llvm::reverse(members)) {
    for (const mlir::Value operand : member->getOperands()) {
      if (inside.contains(operand)) continue;
      if (const mlir::Value viewed = inside.lookupOrNull(hlo::SkipViews(operand))) {
        inside.map(operand,
                   builder.create<hlo::ReshapeOp>(operand.getLoc(), operand.getType(), viewed));
      } else {
        inside.map(operand, body.AddInput(operand));
      }
    }
    mlir::cast<FusionOp>(builder.clone(*member, inside)).setRowBlocksAttr(group.blocks);
  }
  mlir::Operation* last = members.front();
  FusionOp fusion = body.Finish(
      last->getNextNode(), last->getLoc(),
      llvm::map_to_vector(results, [&](mlir::Value result) { return inside.lookup(result); }));
  fusion.setRowBlocksAttr(group.blocks);
  for (auto [result, grouped] : llvm::zip_equal(results, fusion.getResults())) {
    ReplaceWithLaterValue(result, grouped);
  }
}

void GroupBlock(mlir::Block& block, const RowGroupLimits& limits) {
  for (mlir::Operation& op : block) {
    if (!mlir::isa<hlo::CaseOp, hlo::WhileOp>(op)) continue;
    for (mlir::Region& region : op.getRegions()) GroupBlock(region.front(), limits);
  }
  for (const RowGroup& group : PlanRowGroups(block, limits)) Outline(group);
}

}  // namespace

mlir::LogicalResult GroupRows(mlir::ModuleOp module, const RowGroupLimits& limits) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    GroupBlock(function.front(), limits);
    EraseUnusedOps(function.front());
  }
  return mlir::success();
}

}  // namespace graphcc::codegen
