// Sparse tensors, which are three inputs: indices, values and a shape. The number of entries and
// the shape are known at compile time. The indices need not be, and may come in any order.

#include "compiler/frontends/lowering/arrays/rearrange.h"
#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "compiler/frontends/tensorflow/lowering/arrays/groups.h"
#include "compiler/frontends/tensorflow/lowering/arrays/updates.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/reductions.h"
#include "hlo/builder/slices.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::tf {
namespace {

using hlo::Dims;
using hlo::Expr;
using hlo::RankOf;
using hlo::ShapeOf;
using mlir::FailureOr;
using mlir::Value;

// The shape of the sparse tensor in the first three inputs.
FailureOr<Dims> KnownDenseShape(const Site& site) {
  FailureOr<Dims> shape = site.KnownShape(2);
  if (failed(shape) || failed(site.CheckRank(1, 1, 1)) ||
      failed(site.CheckInputShape(0, {ShapeOf(site.inputs[1])[0], std::ssize(*shape)}))) {
    return mlir::failure();
  }
  return shape;
}

// The indices of a vector may be a vector themselves, or one scalar.
Lowered LowerSparseToDense(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = site.KnownShape(1);
  const FailureOr<Value> background = site.ScalarInput(3);
  if (failed(shape) || failed(background) || failed(site.CheckRank(0, 0, 2))) {
    return mlir::failure();
  }
  const llvm::ArrayRef<int64_t> given = ShapeOf(site.inputs[0]);
  Site matrix = site;
  matrix.inputs[0] = b.Reshape(site.inputs[0], hlo::Join(given, Dims(2 - given.size(), 1)));
  if (failed(site.CheckInputShape(1, ShapeOf(matrix.inputs[0])[1]))) return mlir::failure();
  return ScatterNd(matrix, b.Broadcast(*background, *shape, {}), 0, 2,
                   [](Value, Value update) { return update; });
}

template <GroupReduction kReduction>
Lowered LowerReduce(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = KnownDenseShape(site);
  if (failed(shape)) return mlir::failure();
  FailureOr<Dims> axes = site.KnownInts(3);
  if (succeeded(axes)) axes = DistinctAxes(site, *axes, std::ssize(*shape));
  if (failed(axes)) return mlir::failure();
  const Dims kept = hlo::DimensionsExcept(std::ssize(*shape), *axes);
  const Value places = hlo::Take(b, site.inputs[0], b.IntVector(b.getI32Type(), kept), 1);
  const Value result =
      ReduceGroups(b, site.inputs[1], places, hlo::SelectDimensions(*shape, kept), kReduction);
  return site.Flag("keep_dims") ? b.Reshape(result, hlo::KeptShape(*shape, *axes)) : result;
}

Lowered LowerDenseAdd(const Site& site) {
  const FailureOr<Dims> shape = KnownDenseShape(site);
  if (failed(shape) || failed(site.CheckInputShape(3, *shape))) return mlir::failure();
  return ScatterNd(site, site.inputs[3], 0, 1,
                   [&](Value old, Value update) { return site.b.Add(old, update); });
}

// Each entry adds a multiple of a row of the dense matrix to a row of the result.
Lowered LowerDenseMatMul(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = KnownDenseShape(site);
  if (failed(shape) || failed(site.CheckInputShape(2, 2)) || failed(site.CheckRank(3, 2, 2))) {
    return mlir::failure();
  }
  const int64_t outer = site.Flag("adjoint_a") ? 1 : 0;
  Expr values(b, hlo::InsertDimension(b, site.inputs[1], 1));
  Expr dense(b, site.inputs[3]);
  if (site.Flag("adjoint_a")) values = Conj(values);
  if (site.Flag("adjoint_b")) dense = Conj(Transpose(dense, {1, 0}));
  if ((*shape)[1 - outer] != dense.size(0)) {
    return site.Error() << "cannot multiply " << FormatInts(*shape) << " by "
                        << hlo::FormatType(site.inputs[3].getType())
                        << ": the contracted dimensions are " << (*shape)[1 - outer] << " and "
                        << dense.size(0);
  }
  if (failed(site.CheckShape({std::max((*shape)[outer], values.size(0)), dense.size(1)}))) {
    return mlir::failure();
  }
  const auto coordinates = [&](int64_t axis) {
    return hlo::RemoveDimension(b, b.SliceInDim(site.inputs[0], 1, axis, axis + 1), 1);
  };
  const Expr terms = values * Expr(b, hlo::Take(b, dense.value(), coordinates(1 - outer), 0));
  return ReduceSegments(b, terms.value(), coordinates(outer), (*shape)[outer],
                        GroupReduction::kSum);
}

// Gives new values for the same indices.
template <typename Op>
Lowered LowerDenseCwise(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value dense = site.inputs[3];
  const FailureOr<Dims> shape = KnownDenseShape(site);
  if (failed(shape)) return mlir::failure();
  if (!hlo::BroadcastsTo(ShapeOf(dense), *shape)) {
    return site.Error() << "cannot broadcast " << hlo::FormatType(dense.getType())
                        << " to a sparse tensor of the shape " << FormatInts(*shape);
  }
  if (RankOf(dense) == 0) return b.Binary<Op>(site.inputs[1], dense);
  // Reads are clamped, which broadcasts the dimensions of size 1.
  const int64_t rank = std::ssize(*shape);
  const Value places = b.SliceInDim(site.inputs[0], 1, rank - RankOf(dense), rank);
  return b.Binary<Op>(site.inputs[1], hlo::GatherNd(b, dense, places));
}

constexpr Lowering kLowerings[] = {
    {"SparseDenseCwiseAdd", "inin", LowerDenseCwise<hlo::AddOp>},
    {"SparseDenseCwiseDiv", "inin", LowerDenseCwise<hlo::DivOp>},
    {"SparseDenseCwiseMul", "inin", LowerDenseCwise<hlo::MulOp>},
    {"SparseReduceMax", "irij", LowerReduce<GroupReduction::kMaxOrZero>},
    {"SparseReduceSum", "inij", LowerReduce<GroupReduction::kSum>},
    {"SparseTensorDenseAdd", "inin", LowerDenseAdd},
    {"SparseTensorDenseMatMul", "injn", LowerDenseMatMul},
    {"SparseToDense", "iiaa", LowerSparseToDense},
};

}  // namespace

llvm::ArrayRef<Lowering> SparseLowerings() { return kLowerings; }

}  // namespace graphcc::tf
