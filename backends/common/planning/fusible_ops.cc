#include "backends/common/planning/fusible_ops.h"

#include "backends/common/elementwise/elementwise_emitter.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"

namespace graphcc::codegen {
namespace {

// Whether `op` is a function from index to value.
bool HasElementFunction(mlir::Operation* op) {
  return CanEmitElementwise(op) || hlo::IsRearrangement(op) ||
         mlir::isa<hlo::ConstantOp, hlo::DynamicSliceOp, hlo::GatherOp, hlo::IotaOp, hlo::PadOp>(
             op);
}

void FindUnsupported(mlir::Block& block, hlo::UnsupportedOps& unsupported) {
  for (mlir::Operation& op : block) {
    if (IsControlFlow(&op)) {
      for (mlir::Region& region : op.getRegions()) FindUnsupported(region.front(), unsupported);
      continue;
    }
    if (StaysUnfused(&op)) continue;
    if (!hlo::IsHero(&op) && !HasElementFunction(&op)) {
      unsupported.Add(&op);
      continue;
    }
    for (mlir::Region& region : op.getRegions()) {
      for (mlir::Operation& inner : region.front().without_terminator()) {
        if (CanEmitElementwise(&inner) || hlo::IsRearrangement(&inner) || IsSplatConstant(&inner)) {
          continue;
        }
        unsupported.Add(&inner, " inside " + op.getName().getStringRef());
      }
    }
  }
}

}  // namespace

bool IsControlFlow(mlir::Operation* op) {
  return mlir::isa<hlo::CaseOp, hlo::WhileOp, hlo::ReturnOp, mlir::func::ReturnOp>(op);
}

bool StaysUnfused(mlir::Operation* op) {
  return IsControlFlow(op) || mlir::isa<hlo::FusionOp>(op) || hlo::IsKernelCall(op);
}

bool IsSplatConstant(mlir::Operation* op) {
  auto constant = mlir::dyn_cast<hlo::ConstantOp>(op);
  return constant && hlo::IsSplat(constant);
}

mlir::LogicalResult CheckFusible(mlir::func::FuncOp function) {
  hlo::UnsupportedOps unsupported;
  FindUnsupported(function.front(), unsupported);
  return unsupported.Report();
}

}  // namespace graphcc::codegen
