#include "backends/common/math/lane_control.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc::codegen {
namespace {

namespace scf = mlir::scf;
namespace vector = mlir::vector;

llvm::SmallVector<mlir::Value> Values(const LanesTuple& tuple) {
  return llvm::map_to_vector(tuple, [](Lanes lanes) { return lanes.value(); });
}

LanesTuple WrapAll(Lanes model, mlir::ValueRange values) {
  return llvm::map_to_vector<3>(values, [&](mlir::Value value) { return model.Wrap(value); });
}

Lanes AnyLane(Lanes condition) {
  if (!mlir::isa<mlir::VectorType>(condition.value().getType())) return condition;
  return condition.Create<vector::ReductionOp>(vector::CombiningKind::OR, condition.value());
}

// `condition` is a scalar, and seldom true: registers are spilled for `then`, not around it.
LanesTuple IfElse(Lanes condition, llvm::function_ref<LanesTuple()> then,
                  const LanesTuple& otherwise) {
  mlir::ImplicitLocOpBuilder& b = condition.builder();
  llvm::SmallVector<mlir::Value> defaults = Values(otherwise);
  mlir::Value seldom =
      b.create<mlir::LLVM::ExpectOp>(condition.value(), ConstantLike(condition, 0).value());
  auto branch = b.create<scf::IfOp>(mlir::ValueRange(defaults).getTypes(), seldom,
                                    /*withElseRegion=*/true);
  mlir::OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  b.create<scf::YieldOp>(Values(then()));
  b.setInsertionPointToStart(branch.elseBlock());
  b.create<scf::YieldOp>(defaults);
  return WrapAll(condition, branch.getResults());
}

LanesTuple PatchLane(mlir::OpFoldResult lane, LanesTuple results, Lanes rare, Lanes x,
                     llvm::function_ref<LanesTuple(Lanes)> slow_path) {
  auto patched = [&] {
    LanesTuple slow = slow_path(x.Create<vector::ExtractOp>(x.value(), lane));
    for (auto [scalar, result] : llvm::zip_equal(slow, results)) {
      scalar = x.Create<vector::InsertOp>(scalar.value(), result.value(), lane);
    }
    return slow;
  };
  return IfElse(rare.Create<vector::ExtractOp>(rare.value(), lane), patched, results);
}

}  // namespace

LanesTuple RepeatWhileAny(const LanesTuple& initial, llvm::function_ref<Lanes(LanesTuple&)> step) {
  Lanes model = initial.front();
  mlir::ImplicitLocOpBuilder& b = model.builder();
  llvm::SmallVector<mlir::Value> values = Values(initial);
  auto loop = b.create<scf::WhileOp>(mlir::ValueRange(values).getTypes(), values,
                                     /*beforeBuilder=*/nullptr, /*afterBuilder=*/nullptr);
  mlir::OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBeforeBody());
  LanesTuple state = WrapAll(model, loop.getBeforeArguments());
  Lanes again = AnyLane(step(state));
  b.create<scf::ConditionOp>(again.value(), Values(state));
  b.setInsertionPointToStart(loop.getAfterBody());
  b.create<scf::YieldOp>(loop.getAfterArguments());
  return WrapAll(model, loop.getResults());
}

LanesTuple PatchRareLanes(const LanesTuple& results, Lanes rare, Lanes x,
                          llvm::function_ref<LanesTuple(Lanes)> slow_path) {
  auto type = mlir::dyn_cast<mlir::VectorType>(x.value().getType());
  if (!type) return IfElse(rare, [&] { return slow_path(x); }, results);

  auto visit_lanes = [&] {
    mlir::ImplicitLocOpBuilder& b = x.builder();
    mlir::Value zero = b.create<mlir::arith::ConstantIndexOp>(0);
    mlir::Value one = b.create<mlir::arith::ConstantIndexOp>(1);
    mlir::Value count = b.create<mlir::arith::ConstantIndexOp>(type.getNumElements());
    auto loop = b.create<scf::ForOp>(zero, count, one, Values(results));
    mlir::OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(loop.getBody());
    LanesTuple so_far = WrapAll(x, loop.getRegionIterArgs());
    b.create<scf::YieldOp>(Values(PatchLane(loop.getInductionVar(), so_far, rare, x, slow_path)));
    return WrapAll(x, loop.getResults());
  };
  return IfElse(AnyLane(rare), visit_lanes, results);
}

}  // namespace graphcc::codegen
