// LAPACK's options are letters where CUDA's are flags. Both count indices from one.

#include "hlo/transforms/expand/linalg/routines.h"

#include <utility>

#include "hlo/transforms/expand/linalg/elimination.h"
#include "hlo/transforms/expand/linalg/householder.h"
#include "hlo/transforms/expand/linalg/jacobi.h"
#include "hlo/transforms/expand/linalg/matrices.h"

namespace graphcc::hlo::linalg {
namespace {

bool RequireSquare(Call& call) {
  return call.Require(call[0].size(kRows) == call[0].size(kColumns), "square matrices");
}

bool IsLower(Call& call) {
  return call.HasOption("lower") ? call.Flag("lower") : call.Letter("uplo", "LU") == 'L';
}

// The other triangle keeps the operand's elements.
Results Potrf(Call& call) {
  if (!RequireSquare(call)) return {};
  const bool lower = IsLower(call);
  const auto [factor, info] = Cholesky(call[0], lower, call.blocking());
  const Expr rows = Indices(factor, kRows);
  const Expr columns = Indices(factor, kColumns);
  return {Where(lower ? rows >= columns : rows <= columns, factor, call[0]), info};
}

Results Trsm(Call& call) {
  const char transpose = call.Letter("trans_x", "NTC");
  TriangularSystem system = {.left_side = call.Letter("side", "LR") == 'L',
                             .lower = IsLower(call),
                             .unit_diagonal = call.Letter("diag", "NU") == 'U',
                             .transpose = TransposeKind::NO_TRANSPOSE};
  if (transpose == 'T') system.transpose = TransposeKind::TRANSPOSE;
  if (transpose == 'C') system.transpose = TransposeKind::ADJOINT;
  if (!RequireSquare(call) ||
      !call.Require(call[1].size(system.left_side ? kRows : kColumns) == call[0].size(kRows),
                    "right-hand sides of the matrix's size")) {
    return {};
  }
  return {SolveTriangular(call[0], call[1], system, call.blocking())};
}

Results Getrf(Call& call) {
  const auto [lu, pivots, info] = Lu(call[0], call.blocking());
  return {lu, pivots + 1, info};
}

// These pivots count from zero.
Results LuPivotsToPermutation(Call& call) {
  const mlir::RankedTensorType type = call.ResultType(0);
  if (!call.Require(type.getRank() > 0, "a vector for its result")) return {};
  return {PivotsToPermutation(call[0], type.getShape().back())};
}

Results Tridiagonal(Call& call, bool perturb) {
  const int64_t n = call[3].size(kRows);
  for (const int diagonal : {0, 1, 2}) {
    if (!call.Require(call[diagonal].size(kColumns) == n, "diagonals as long as a solution")) {
      return {};
    }
  }
  const auto column = [&](int operand) { return Transposed(call[operand]); };
  const Expr below = column(0);
  const Expr diagonal = column(1);
  const auto [x, bands, info] = SolveTridiagonal(below, diagonal, column(2), call[3], perturb);
  // The first and third results are overwritten workspace.
  return {{}, Resize(bands, kColumns, 1), {}, x, info};
}

Results SolutionOnly(const Results& all) { return all.empty() ? all : Results{all[3]}; }

Results Gtsv(Call& call) { return Tridiagonal(call, /*perturb=*/false); }
Results Gtsv2(Call& call) { return SolutionOnly(Gtsv(call)); }
Results PerturbedGtsv(Call& call) { return SolutionOnly(Tridiagonal(call, /*perturb=*/true)); }

Results Geqrf(Call& call) {
  const auto [packed, taus] = Qr(call[0]);
  return {packed, taus};
}

Results Geqp3(Call& call) {
  if (!call.Require(call[1].size(kColumns) == call[0].size(kColumns), "one flag per column")) {
    return {};
  }
  const auto [qr, order] = PivotedQr(call[0], call[1]);
  return {qr.packed, order + 1, qr.taus};
}

bool RequireReflections(Call& call) {
  const int64_t count = call[1].size(kColumns);
  return call.Require(count <= call[0].size(kRows) && count <= call[0].size(kColumns),
                      "no more reflections than the matrix has rows or columns");
}

Results Orgqr(Call& call) {
  if (!RequireReflections(call)) return {};
  const Expr a = call[0];
  return {MultiplyByQ({a, call[1]}, Identity(a, a.size(kRows), a.size(kColumns)))};
}

Results Ormqr(Call& call) {
  const bool left = call.Flag("left");
  const bool adjoint = call.Flag("transpose");
  if (!RequireReflections(call) ||
      !call.Require(call[2].size(left ? kRows : kColumns) == call[0].size(kRows),
                    "a matrix of the size of the reflections")) {
    return {};
  }
  const Reflections q = {call[0], call[1]};
  if (left) return {MultiplyByQ(q, call[2], adjoint)};
  return {Adjoint(MultiplyByQ(q, Adjoint(call[2]), !adjoint))};
}

Results Syevd(Call& call) {
  if (!RequireSquare(call)) return {};
  const bool with_vectors = !call.HasOption("mode") || call.Letter("mode", "VN") == 'V';
  const auto [values, vectors, info] = HermitianEigensystem(call[0], IsLower(call), with_vectors);
  return {vectors, values, info};
}

SingularVectors WantedVectors(Call& call) {
  if (call.HasOption("compute_uv")) {
    if (!call.Flag("compute_uv")) return SingularVectors::kNone;
    return call.Flag("full_matrices") ? SingularVectors::kFull : SingularVectors::kThin;
  }
  const char mode = call.Letter("mode", "ASN");
  if (mode == 'N') return SingularVectors::kNone;
  return mode == 'A' ? SingularVectors::kFull : SingularVectors::kThin;
}

// Returns v itself, and not its adjoint.
Results Gesvdj(Call& call) {
  const auto [values, u, v, info] = Svd(call[0], WantedVectors(call));
  return {{}, values, u, v, info};
}

Results Gesvd(Call& call) {
  Results results = Gesvdj(call);
  if (!results[3].is_number()) results[3] = Adjoint(results[3]);
  // cuSOLVER is given a wide matrix as its transpose, so its factors change places.
  if (call.HasOption("transposed") && call.Flag("transposed")) std::swap(results[2], results[3]);
  return results;
}

constexpr Routine kRoutines[] = {
    {"lapack_?potrf_ffi", "sdcz", "m", "ms", Potrf},
    {"cusolver_potrf_ffi", "", "m", "ms", Potrf},
    {"lapack_?trsm_ffi", "sdcz", "mm", "m", Trsm},

    {"lapack_?getrf_ffi", "sdcz", "m", "mis", Getrf},
    {"cusolver_getrf_ffi", "", "m", "mis", Getrf},
    {"cublas_getrf_batched_ffi", "", "m", "mis", Getrf},
    {"cu_lu_pivots_to_permutation", "", "i", "i", LuPivotsToPermutation},
    {"lapack_?gtsv_ffi", "sdcz", "vvvm", "vvvms", Gtsv},
    {"cusparse_gtsv2_ffi", "", "vvvm", "m", Gtsv2},
    {"tridiagonal_solve_perturbed_ffi", "", "vvvm", "m", PerturbedGtsv},

    {"lapack_?geqrf_ffi", "sdcz", "m", "mv", Geqrf},
    {"cusolver_geqrf_ffi", "", "m", "mv", Geqrf},
    {"cublas_geqrf_batched_ffi", "", "m", "mv", Geqrf},
    {"lapack_?geqp3_ffi", "sdcz", "mi", "miv", Geqp3},
    {"cuhybrid_geqp3", "", "mi", "miv", Geqp3},
    {"lapack_?orgqr_ffi", "sd", "mv", "m", Orgqr},
    {"lapack_?ungqr_ffi", "cz", "mv", "m", Orgqr},
    {"cusolver_orgqr_ffi", "", "mv", "m", Orgqr},
    {"lapack_?ormqr_ffi", "sd", "mvm", "m", Ormqr},
    {"lapack_?unmqr_ffi", "cz", "mvm", "m", Ormqr},
    {"cusolver_ormqr_ffi", "", "mvm", "m", Ormqr},

    {"lapack_?syevd_ffi", "sd", "m", "mvs", Syevd},
    {"lapack_?heevd_ffi", "cz", "m", "mvs", Syevd},
    {"cusolver_syevd_ffi", "", "m", "mvs", Syevd},

    {"lapack_?gesdd_ffi", "sdcz", "m", "mvmms", Gesvd},
    {"lapack_?gesvd_ffi", "sdcz", "m", "mvmms", Gesvd},
    {"cusolver_gesvd_ffi", "", "m", "mvmms", Gesvd},
    {"cusolver_gesvdj_ffi", "", "m", "mvmms", Gesvdj},
    {"cusolver_gesvdp_ffi", "", "m", "mvmms", Gesvdj},
};

}  // namespace

llvm::ArrayRef<Routine> AllRoutines() { return kRoutines; }

}  // namespace graphcc::hlo::linalg
