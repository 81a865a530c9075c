// Products of matrices, and Einsum.

#include "hlo/builder/contractions.h"

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

Value Transposed(Expr x) {
  const int64_t rank = std::ssize(x.shape());
  return hlo::MoveDimension(x.builder(), x.value(), rank - 1, rank - 2);
}

Lowered Multiply(const Site& site, mlir::Type element) {
  const auto operand = [&](size_t input, llvm::StringRef transpose, llvm::StringRef adjoint) {
    const Expr x = Cast(InputExpr(site, input), element);
    if (site.Flag(adjoint)) return Transposed(Conj(x));
    return site.Flag(transpose) ? Transposed(x) : x.value();
  };
  const Value lhs = operand(0, "transpose_a", "adj_x");
  const Value rhs = operand(1, "transpose_b", "adj_y");
  return hlo::BatchedMatMul(site.b, lhs, rhs, [&] { return site.Error(); });
}

// SparseMatMul only hints at zeros. Its operands may be bf16, and its result is f32.
Lowered LowerMatMul(const Site& site) {
  if (failed(site.CheckRank(0, 2, 2)) || failed(site.CheckRank(1, 2, 2))) return mlir::failure();
  const mlir::Type element = ElementTypeOf(site.inputs[0]);
  return Multiply(site, site.op == "SparseMatMul" ? site.b.getF32Type() : element);
}

Lowered LowerBatchMatMul(const Site& site) {
  if (failed(site.CheckRank(0, 2)) || failed(site.CheckRank(1, 2))) return mlir::failure();
  const FailureOr<mlir::Type> element = site.ElementType("Tout", ElementTypeOf(site.inputs[0]));
  return failed(element) ? Lowered(mlir::failure()) : Multiply(site, *element);
}

Lowered LowerEinsum(const Site& site) {
  return hlo::Einsum(site.b, site.String("equation"), site.inputs, [&] { return site.Error(); });
}

constexpr Lowering kLowerings[] = {
    {"BatchMatMul", "nn", LowerBatchMatMul},
    {"BatchMatMulV2", "nn", LowerBatchMatMul},
    {"BatchMatMulV3", "nN", LowerBatchMatMul},
    {"Einsum", "n+", LowerEinsum},
    {"MatMul", "nn", LowerMatMul},
    {"SparseMatMul", "fg", LowerMatMul},
};

}  // namespace

llvm::ArrayRef<Lowering> ContractionLowerings() { return kLowerings; }

}  // namespace graphcc::tf
