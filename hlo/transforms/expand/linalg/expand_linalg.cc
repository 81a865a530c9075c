// Rewrites matrix decompositions and solves into loops of core ops, so that an object needs no
// LAPACK. Each step works on whole rows of the whole batch, and the graph does not grow with n.
//
//   %lu, %pivots, %info = stablehlo.custom_call @lapack_sgetrf_ffi(%a)
// becomes
//   stablehlo.while over the columns: choose a pivot, exchange two rows, subtract an outer product
//
// Routines that are not in the table, such as the general eigenproblem, stay and are refused later.

#include "hlo/transforms/expand/linalg/expand_linalg.h"

#include <limits>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/expr/expand_each.h"
#include "hlo/transforms/expand/linalg/elimination.h"
#include "hlo/transforms/expand/linalg/routines.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using linalg::Blocking;
using linalg::Routine;

bool Names(const Routine& routine, llvm::StringRef target) {
  return target.size() == routine.target.size() &&
         llvm::all_of_zip(routine.target, target, [&](char expected, char actual) {
           return expected == '?' ? routine.precisions.contains(actual) : expected == actual;
         });
}

const Routine* FindRoutine(llvm::StringRef target) {
  for (const Routine& routine : linalg::AllRoutines()) {
    if (Names(routine, target)) return &routine;
  }
  return nullptr;
}

// Flattens the batch, and widens floats narrower than f32.
Expr AsMatrices(HloBuilder& b, mlir::Value value) {
  const llvm::ArrayRef<int64_t> shape = ShapeOf(value);
  const Expr x = Reshape({b, value}, Join(Dims{Product(shape.drop_back(2))}, shape.take_back(2)));
  return BitWidth(x.element()) < 32 ? Cast(x, b.getF32Type()) : x;
}

HloBuilder::Values AsResult(Expr matrices, mlir::Value result) {
  return {Reshape(Cast(matrices, ElementTypeOf(result)), ShapeOf(result)).value()};
}

// A matrix that is not positive definite gives NaN throughout, as in XLA.
Expr Factor(HloBuilder& b, CholeskyOp op, Blocking blocking) {
  const auto [factor, info] = linalg::Cholesky(AsMatrices(b, op.getA()), op.getLower(), blocking);
  return Where(info == 0, factor, std::numeric_limits<double>::quiet_NaN());
}

Expr Solve(HloBuilder& b, TriangularSolveOp op, Blocking blocking) {
  const Expr a = AsMatrices(b, op.getA());
  return linalg::SolveTriangular(a, AsMatrices(b, op.getB()),
                                 {.left_side = op.getLeftSide(),
                                  .lower = op.getLower(),
                                  .unit_diagonal = op.getUnitDiagonal(),
                                  .transpose = op.getTransposeA()},
                                 blocking);
}

bool IsLinearAlgebra(mlir::Operation* op) {
  auto call = mlir::dyn_cast<CustomCallOp>(op);
  return call ? FindRoutine(call.getCallTargetName()) != nullptr
              : mlir::isa<CholeskyOp, TriangularSolveOp>(op);
}

Expansion Expand(HloBuilder& b, mlir::Operation* op, Blocking blocking) {
  if (auto cholesky = mlir::dyn_cast<CholeskyOp>(op)) {
    return AsResult(Factor(b, cholesky, blocking), cholesky);
  }
  if (auto solve = mlir::dyn_cast<TriangularSolveOp>(op)) {
    return AsResult(Solve(b, solve, blocking), solve);
  }
  auto call = mlir::cast<CustomCallOp>(op);
  return linalg::Call::Expand(b, call, *FindRoutine(call.getCallTargetName()), blocking);
}

}  // namespace

mlir::LogicalResult ExpandLinalg(mlir::ModuleOp module, int64_t unblocked_row_bytes) {
  return ExpandEach(module, IsLinearAlgebra, [&](HloBuilder& b, mlir::Operation* op) {
    return Expand(b, op, Blocking{unblocked_row_bytes});
  });
}

mlir::LogicalResult ExpandLinalgCalls(mlir::ModuleOp module) {
  return ExpandEach(
      module,
      [](mlir::Operation* op) { return mlir::isa<CustomCallOp>(op) && IsLinearAlgebra(op); },
      [](HloBuilder& b, mlir::Operation* op) { return Expand(b, op, Blocking()); });
}

std::vector<std::string> LinalgCallTargets() {
  std::vector<std::string> targets;
  for (const Routine& routine : linalg::AllRoutines()) {
    if (routine.precisions.empty()) targets.push_back(routine.target.str());
    for (const char precision : routine.precisions) {
      targets.push_back(routine.target.str());
      targets.back()[routine.target.find('?')] = precision;
    }
  }
  return targets;
}

}  // namespace graphcc::hlo
