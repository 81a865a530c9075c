#include "backends/common/unrolled/loop_plan.h"

#include "llvm/ADT/SetVector.h"

namespace graphcc::codegen {
namespace {

using mlir::Value;

constexpr llvm::StringLiteral kStepsAttribute = "hlo.steps";

bool IsSliced(mlir::OpOperand& use) {
  return use.getOperandNumber() == 0 &&
         mlir::isa<hlo::DynamicSliceOp, hlo::GatherOp, hlo::SliceOp>(use.getOwner());
}

bool IsUpdated(mlir::OpOperand& use) {
  return use.getOperandNumber() == 0 &&
         mlir::isa<hlo::DynamicUpdateSliceOp, hlo::ScatterOp>(use.getOwner());
}

// Follows one version of a tensor through its reshapes.
struct Uses {
  Uses(Value version, llvm::SmallVector<Value>& versions) {
    versions.push_back(version);
    for (size_t i = versions.size() - 1; i < versions.size(); ++i) {
      for (mlir::OpOperand& use : versions[i].getUses()) {
        if (auto view = mlir::dyn_cast<hlo::ReshapeOp>(use.getOwner())) {
          versions.push_back(view);
        } else {
          (IsSliced(use) ? slices : others).push_back(&use);
        }
      }
    }
  }

  llvm::SmallVector<mlir::OpOperand*> slices;
  llvm::SmallVector<mlir::OpOperand*> others;
};

bool FollowVersions(hlo::WhileOp loop, unsigned number, llvm::SmallVector<Value>& versions) {
  if (!Uses(loop.getCond().getArgument(number), versions).others.empty()) return false;
  mlir::Block& body = loop.getBody().front();
  for (Value version = body.getArgument(number);;) {
    const Uses uses(version, versions);
    if (uses.others.size() != 1) return false;
    mlir::OpOperand& last = *uses.others.front();
    mlir::Operation* taker = last.getOwner();
    if (taker->getBlock() != &body || !llvm::all_of(uses.slices, [&](mlir::OpOperand* slice) {
          return body.findAncestorOpInBlock(*slice->getOwner())->isBeforeInBlock(taker);
        })) {
      return false;
    }
    if (taker == body.getTerminator()) return last.getOperandNumber() == number;
    auto inner = mlir::dyn_cast<hlo::WhileOp>(taker);
    if (inner ? !FollowVersions(inner, last.getOperandNumber(), versions) : !IsUpdated(last)) {
      return false;
    }
    version = taker->getResult(last.getOperandNumber());
  }
}

}  // namespace

bool CanUpdateInPlace(hlo::WhileOp loop, unsigned number, llvm::DenseSet<Value>& versions) {
  llvm::SmallVector<Value> found = {loop->getResult(number)};
  if (!FollowVersions(loop, number, found)) return false;
  versions.insert_range(found);
  return true;
}

bool GainsFromUnrolling(const hlo::Counter& counter, llvm::function_ref<bool(Value)> is_in_memory) {
  llvm::SetVector<Value> indices;
  indices.insert(counter.state);
  for (size_t i = 0; i < indices.size(); ++i) {
    for (mlir::OpOperand& use : indices[i].getUses()) {
      mlir::Operation* user = use.getOwner();
      if (IsSliced(user->getOpOperand(0)) || IsUpdated(user->getOpOperand(0))) {
        if (!is_in_memory(user->getOperand(0))) return true;
      } else if (user->getNumResults() == 1 && user->getNumRegions() == 0) {
        const Value result = user->getResult(0);
        if (mlir::isa<hlo::CompareOp>(user) && hlo::CountElements(result) > 1) {
          return true;
        }
        if (!hlo::IsFloat(hlo::ElementTypeOf(result))) indices.insert(result);
      }
    }
  }
  return false;
}

void SetUnrolledSteps(hlo::WhileOp loop, int64_t steps) {
  loop->setAttr(kStepsAttribute, mlir::Builder(loop).getI64IntegerAttr(steps));
}

std::optional<int64_t> UnrolledSteps(hlo::WhileOp loop) {
  const auto steps = loop->getAttrOfType<mlir::IntegerAttr>(kStepsAttribute);
  return steps ? std::optional(steps.getInt()) : std::nullopt;
}

}  // namespace graphcc::codegen
