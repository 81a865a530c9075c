// Sparse tensors, which are three inputs: indices, values and a shape. The number of entries and
// the shape are known at compile time. The indices need not be, and may come in any order.

#include <vector>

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

using hlo::Expr;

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
  const Ints given = ShapeOf(site.inputs[0]);
  Site matrix = site;
  matrix.inputs[0] = b.Reshape(site.inputs[0], hlo::Join(given, Dims(2 - given.size(), 1)));
  if (failed(site.CheckInputShape(1, ShapeOf(matrix.inputs[0])[1]))) return mlir::failure();
  return ScatterNd(matrix, b.Broadcast(*background, *shape, {}), 0, 2, hlo::Overwrite);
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

// Where each entry of a tensor of this shape lies in row-major order.
Value Offsets(hlo::HloBuilder& b, Value indices, const Dims& shape) {
  Value offsets = b.IntSplat(hlo::TensorTypeOf(indices).clone(ShapeOf(indices).take_front()), 0);
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    offsets = b.Add(b.Mul(offsets, b.IntLike(offsets, shape[axis])),
                    hlo::RemoveDimension(b, b.SliceInDim(indices, 1, axis, axis + 1), 1));
  }
  return offsets;
}

// It has no values: the inputs are the indices and two shapes.
Lowered LowerReshape(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> before = site.KnownShape(1);
  FailureOr<Dims> after = site.KnownInts(2);
  if (failed(before) || failed(after) || failed(site.CheckRank(0, 2, 2))) return mlir::failure();
  const int64_t count = ShapeOf(site.inputs[0])[0];
  if (failed(site.CheckInputShape(0, {count, std::ssize(*before)}))) return mlir::failure();
  if (auto* open = llvm::find(*after, -1); open != after->end()) {
    *open = 1;
    if (failed(site.CheckShape(*after))) return mlir::failure();
    *open = hlo::Product(*before) / std::max<int64_t>(hlo::Product(*after), 1);
  }
  if (failed(site.CheckShape(*after))) return mlir::failure();
  if (hlo::Product(*before) != hlo::Product(*after)) {
    return site.Error() << "cannot reshape " << FormatInts(*before) << " to " << FormatInts(*after);
  }
  Value rest = hlo::InsertDimension(b, Offsets(b, site.inputs[0], *before), 1);
  Values columns = {b.SliceInDim(rest, 1, 0, 0)};
  for (const int64_t size : llvm::reverse(*after)) {
    columns.insert(columns.begin(), b.Rem(rest, b.IntLike(rest, size)));
    rest = b.Div(rest, b.IntLike(rest, size));
  }
  return Values{b.Concatenate(columns, 1), b.IntVector(ElementTypeOf(rest), *after)};
}

// The positions of the entries, in row-major order.
Value Order(hlo::HloBuilder& b, Value indices, const Dims& shape) {
  const Value offsets = Offsets(b, indices, shape);
  const Values operands = {offsets, b.Iota(hlo::TensorTypeOf(offsets), 0)};
  auto sort = b.create<hlo::SortOp>(operands, /*dimension=*/0, /*is_stable=*/true);
  const llvm::SmallVector<mlir::Type> scalars(4, hlo::HloBuilder::ScalarOf(ElementTypeOf(offsets)));
  b.BuildRegion(sort.getComparator(), scalars,
                [&](mlir::ValueRange x) { return Values{b.Lt(x[0], x[1])}; });
  return sort.getResult(1);
}

Lowered LowerReorder(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = KnownDenseShape(site);
  if (failed(shape)) return mlir::failure();
  const Value order = Order(b, site.inputs[0], *shape);
  return Values{hlo::Take(b, site.inputs[0], order, 0), hlo::Take(b, site.inputs[1], order, 0)};
}

// Over the entries of each innermost row. The new values are in row-major order.
Lowered LowerSoftmax(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = KnownDenseShape(site);
  if (failed(shape)) return mlir::failure();
  if (shape->size() < 2) return site.Error() << "needs rows, but has " << FormatInts(*shape);
  const Dims rows(llvm::ArrayRef(*shape).drop_back());
  const Value ids = Offsets(b, site.inputs[0], rows);
  const auto of_own_row = [&](Value x, GroupReduction reduction) {
    return hlo::Take(b, ReduceSegments(b, x, ids, hlo::Product(rows), reduction), ids, 0);
  };
  const Value x = site.inputs[1];
  const Value powers = b.Exp(b.Sub(x, of_own_row(x, GroupReduction::kMax)));
  return hlo::Take(b, b.Div(powers, of_own_row(powers, GroupReduction::kSum)),
                   Order(b, site.inputs[0], *shape), 0);
}

// The number of entries that this adds depends on the indices, so those must be known.
Lowered LowerFillEmptyRows(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = KnownDenseShape(site);
  const FailureOr<Value> filler = site.ScalarInput(3);
  if (failed(shape) || failed(filler)) return mlir::failure();
  if (shape->empty()) return site.Error() << "needs rows, but has a scalar";
  const FailureOr<Dims> given = site.KnownInts(0);
  if (failed(given) || failed(site.CheckListSize(shape->front()))) return mlir::failure();
  const int64_t rank = std::ssize(*shape);
  const int64_t count = ShapeOf(site.inputs[1])[0];
  std::vector<Dims> members(shape->front());
  for (int64_t i = 0; i < count; ++i) {
    const int64_t row = (*given)[i * rank];
    if (row < 0 || row >= shape->front()) {
      return site.Error() << "has an entry in row " << row << " of " << FormatInts(*shape);
    }
    members[row].push_back(i);
  }
  Dims indices;
  Dims sources;  // The filler comes after the values.
  Dims is_empty;
  Dims places(count);
  for (int64_t row = 0; row < shape->front(); ++row) {
    is_empty.push_back(members[row].empty() ? 1 : 0);
    if (members[row].empty()) {
      indices.append(hlo::Join(Dims{row}, Dims(rank - 1)));
      sources.push_back(count);
    }
    for (const int64_t i : members[row]) {
      llvm::append_range(indices, llvm::ArrayRef(*given).slice(i * rank, rank));
      places[i] = std::ssize(sources);
      sources.push_back(i);
    }
  }
  const auto vector = [&](const Dims& numbers) { return b.IntVector(b.getI64Type(), numbers); };
  const Value values = b.Concatenate({site.inputs[1], b.Reshape(*filler, {1})}, 0);
  return Values{b.Reshape(vector(indices), {std::ssize(sources), rank}),
                hlo::Take(b, values, vector(sources), 0),
                b.Convert(vector(is_empty), b.getI1Type()), vector(places)};
}

constexpr Lowering kLowerings[] = {
    {"SparseDenseCwiseAdd", "inin", LowerDenseCwise<hlo::AddOp>},
    {"SparseDenseCwiseDiv", "inin", LowerDenseCwise<hlo::DivOp>},
    {"SparseDenseCwiseMul", "inin", LowerDenseCwise<hlo::MulOp>},
    {"SparseFillEmptyRows", "iaia", LowerFillEmptyRows,
     "output_indices output_values empty_row_indicator reverse_index_map"},
    {"SparseReduceMax", "irij", LowerReduce<GroupReduction::kMaxOrZero>},
    {"SparseReduceSum", "inij", LowerReduce<GroupReduction::kSum>},
    {"SparseReorder", "iai", LowerReorder, "output_indices output_values"},
    {"SparseReshape", "iii", LowerReshape, "output_indices output_shape"},
    {"SparseSoftmax", "ifi", LowerSoftmax},
    {"SparseTensorDenseAdd", "inin", LowerDenseAdd},
    {"SparseTensorDenseMatMul", "injn", LowerDenseMatMul},
    {"SparseToDense", "iiaa", LowerSparseToDense},
};

}  // namespace

llvm::ArrayRef<Lowering> SparseLowerings() { return kLowerings; }

}  // namespace graphcc::tf
