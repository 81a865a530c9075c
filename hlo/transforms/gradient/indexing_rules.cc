// Ops that read or write at computed positions. What reads part of a tensor adds to that part of
// its cotangent, so that a loop over a tensor's rows takes linear time.

#include "hlo/transforms/gradient/rules.h"

namespace graphcc::hlo::gradient {
namespace {

void OfDynamicSlice(const Site& site, DynamicSliceOp op) {
  HloBuilder& b = site.b;
  const Value sum = site.cotangents.TakeOrZeros(op.getOperand());
  const Value before = b.DynamicSlice(sum, op.getStartIndices(), op.getSliceSizes());
  const Value after = b.Add(before, site.incoming[0]);
  site.cotangents.Add(op.getOperand(), b.DynamicUpdateSlice(sum, after, op.getStartIndices()));
}

void OfDynamicUpdateSlice(const Site& site, DynamicUpdateSliceOp op) {
  HloBuilder& b = site.b;
  const Expr g = site.Incoming();
  const Value update = op.getUpdate();
  site.Give(update, [&] {
    return g.With(b.DynamicSlice(g.value(), op.getStartIndices(), ShapeOf(update)));
  });
  site.Give(op.getOperand(), [&] {
    return g.With(b.DynamicUpdateSlice(g.value(), b.ZerosLike(update), op.getStartIndices()));
  });
}

// Moves each start to where its window fits, as a gather does and a scatter does not.
Expr ClampStarts(Expr indices, GatherDimensionNumbersAttr dims, DimsRef shape, DimsRef sizes) {
  HloBuilder& b = indices.builder();
  const int64_t value_bits =
      BitWidth(indices.element()) - (IsSignedInteger(indices.element()) ? 1 : 0);
  const auto highest = static_cast<int64_t>(llvm::maxUIntN(std::min<int64_t>(value_bits, 63)));
  const Dims limits = llvm::map_to_vector(
      dims.getStartIndexMap(), [&](int64_t d) { return std::min(shape[d] - sizes[d], highest); });
  const Value limit = limits.size() == 1 ? b.IntScalar(indices.element(), limits[0])
                                         : b.Broadcast(b.IntVector(indices.element(), limits),
                                                       indices.shape(), dims.getIndexVectorDim());
  return Min(Max(indices, 0), indices.With(limit));
}

void OfGather(const Site& site, GatherOp op) {
  const GatherDimensionNumbersAttr dims = op.getDimensionNumbers();
  const Value x = op.getOperand();
  const Expr starts =
      ClampStarts(site.Wrap(op.getStartIndices()), dims, ShapeOf(x), op.getSliceSizes());
  const auto inverse = site.b.getAttr<ScatterDimensionNumbersAttr>(
      dims.getOffsetDims(), dims.getCollapsedSliceDims(), dims.getOperandBatchingDims(),
      dims.getStartIndicesBatchingDims(), dims.getStartIndexMap(), dims.getIndexVectorDim());
  const Expr sum = site.Wrap(site.cotangents.TakeOrZeros(x));
  site.Give(x, [&] { return Scatter(sum, starts.value(), site.Incoming(), inverse); });
}

// The way of a scatter's updates to their places, and back.
class Placement {
 public:
  explicit Placement(ScatterOp op) : op_(op), dims_(op.getScatterDimensionNumbers()) {}

  Expr Write(Expr into, Expr updates,
             llvm::function_ref<Expr(Expr, Expr)> combine = std::plus<>()) {
    return Scatter(into, op_.getScatterIndices(), updates, dims_, combine);
  }

  // For each update, the element of `x` at its place. It is zero if the update is dropped.
  Expr Read(Expr x) {
    HloBuilder& b = x.builder();
    const DimsRef shape = ShapeOf(op_.getUpdates().front());
    const Dims spanned = DimensionsExcept(std::ssize(x.shape()), dims_.getInsertedWindowDims(),
                                          dims_.getInputBatchingDims());
    Dims sizes(x.shape().size(), 1);
    for (auto [d, source] : llvm::zip_equal(spanned, dims_.getUpdateWindowDims())) {
      sizes[d] = shape[source];
    }
    const auto inverse = b.getAttr<GatherDimensionNumbersAttr>(
        dims_.getUpdateWindowDims(), dims_.getInsertedWindowDims(), dims_.getInputBatchingDims(),
        dims_.getScatterIndicesBatchingDims(), dims_.getScatterDimsToOperandDims(),
        dims_.getIndexVectorDim());
    const Expr starts = x.With(op_.getScatterIndices());
    Value is_dropped = (starts != ClampStarts(starts, inverse, x.shape(), sizes)).value();
    if (dims_.getIndexVectorDim() < RankOf(is_dropped)) {
      is_dropped =
          b.Reduce<OrOp>(is_dropped, b.Scalar(b.getI1Type(), 0), dims_.getIndexVectorDim());
    }
    is_dropped = b.Broadcast(is_dropped, shape,
                             DimensionsExcept(std::ssize(shape), dims_.getUpdateWindowDims()));
    const Value read = b.create<GatherOp>(x.value(), starts.value(), inverse, sizes);
    return Where(x.With(is_dropped), 0, x.With(read));
  }

 private:
  ScatterOp op_;
  ScatterDimensionNumbersAttr dims_;
};

Expr Second(Expr /*old*/, Expr update) { return update; }

// Of the updates for one place only one is kept. Scattering their numbers tells which.
void OfOverwriting(const Site& site, ScatterOp op) {
  Placement places(op);
  const Expr g = site.Incoming();
  const Value updates = op.getUpdates().front();
  site.Give(op.getInputs().front(), [&] {
    return places.Write(g, Full(site.b, ShapeOf(updates), g.element(), 0), Second);
  });
  site.Give(updates, [&] {
    if (op.getUniqueIndices()) return places.Read(g);
    const Expr numbers = g.With(Offsets(site.b, ShapeOf(updates)));
    const Expr kept = places.Write(Full(site.b, g.shape(), numbers.element(), 0), numbers, Second);
    return Where(places.Read(kept) == numbers, places.Read(g), 0);
  });
}

// Equal extremes share the cotangent.
void OfExtreme(const Site& site, ScatterOp op, Expr x, Expr updates) {
  Placement places(op);
  const Expr result = site.Wrap(op.getResult(0));
  const Expr stays = x == result;
  const Expr wins = updates == places.Read(result);
  const Expr count = places.Write(Cast(stays, x.element()), Cast(wins, x.element()));
  const Expr share = site.Incoming() / count;
  site.Give(op.getInputs().front(), [&] { return Where(stays, share, 0); });
  site.Give(op.getUpdates().front(), [&] { return Where(wins, places.Read(share), 0); });
}

// An update's derivative is the product of the others. Zeros are counted, and not divided by.
void OfProduct(const Site& site, ScatterOp op, Expr x, Expr updates) {
  Placement places(op);
  const Expr g = site.Incoming();
  site.Give(op.getInputs().front(), [&] { return places.Write(g, updates, std::multiplies<>()); });
  site.Give(op.getUpdates().front(), [&] {
    const Expr is_zero = Cast(updates == 0, site.b.getI32Type());
    const Expr factors = Where(updates == 0, 1, updates);
    const Expr zeros = places.Write(Full(site.b, x.shape(), is_zero.element(), 0), is_zero);
    const Expr product = places.Write(g * x, factors, std::multiplies<>());
    return Where(places.Read(zeros) == is_zero, places.Read(product) / factors, 0);
  });
}

mlir::LogicalResult OfScatter(const Site& site, ScatterOp op) {
  if (op.getNumResults() != 1) return site.Refuse("it updates several tensors at once");
  mlir::Region& region = op.getUpdateComputation();
  mlir::Operation* combiner = MatchSimpleReducer(region);
  const Expr g = site.Incoming();
  const Value x = op.getInputs().front();
  const Value updates = op.getUpdates().front();
  const auto widened = [&](Value value) { return Cast(g.With(value), g.element()); };
  if (Returned(region).front() == region.getArgument(1)) {
    OfOverwriting(site, op);
  } else if (mlir::isa_and_present<AddOp, SubtractOp>(combiner)) {
    site.Give(x, [&] { return g; });
    site.Give(updates, [&] {
      const Expr read = Placement(op).Read(g);
      return mlir::isa<AddOp>(combiner) ? read : -read;
    });
  } else if (mlir::isa_and_present<MaxOp, MinOp>(combiner)) {
    OfExtreme(site, op, widened(x), widened(updates));
  } else if (mlir::isa_and_present<MulOp>(combiner)) {
    OfProduct(site, op, widened(x), widened(updates));
  } else {
    return site.Refuse("its region does not overwrite, add, subtract, multiply or take an extreme");
  }
  return mlir::success();
}

// Where each element of the results came from. Both sorts are stable, so that they agree on ties.
Value SortedPositions(HloBuilder& b, SortOp op) {
  op.setIsStable(true);
  Values inputs(op.getInputs());
  const int64_t d = op.getSortedDimension();
  const mlir::Type index = b.getIntegerType(llvm::isInt<32>(ShapeOf(inputs[0])[d]) ? 32 : 64);
  inputs.push_back(b.Iota(TensorTypeOf(inputs[0]).clone(index), d));
  auto sort = b.create<SortOp>(mlir::ValueRange(inputs).getTypes(), inputs, d, true);
  b.cloneRegionBefore(op.getComparator(), sort.getComparator(), sort.getComparator().end());
  for (int i = 0; i < 2; ++i)
    sort.getComparator().addArgument(HloBuilder::ScalarOf(index), b.getLoc());
  return sort.getResults().back();
}

void OfSort(const Site& site, SortOp op) {
  const Value positions = SortedPositions(site.b, op);
  const Dims sorted = {op.getSortedDimension()};
  const Dims others = DimensionsExcept(RankOf(positions), sorted);
  const auto dims = ScatterDimensionNumbersAttr::get(site.b.getContext(), {}, sorted, others,
                                                     others, sorted, RankOf(positions));
  for (auto [x, g] : llvm::zip_equal(op.getInputs(), site.incoming)) {
    if (!g) continue;
    site.Give(x, [&] { return Scatter(FullLike(site.Wrap(g), 0), positions, site.Wrap(g), dims); });
  }
}

constexpr Rule kRules[] = {
    kRule<DynamicSliceOp, OfDynamicSlice>,
    kRule<DynamicUpdateSliceOp, OfDynamicUpdateSlice>,
    kRule<GatherOp, OfGather>,
    kRule<ScatterOp, OfScatter>,
    kRule<SortOp, OfSort>,
};

}  // namespace

llvm::ArrayRef<Rule> IndexingRules() { return kRules; }

Expr Scatter(Expr into, Value indices, Expr updates, ScatterDimensionNumbersAttr dimensions,
             llvm::function_ref<Expr(Expr, Expr)> combine) {
  HloBuilder& b = into.builder();
  auto op = b.create<ScatterOp>(into.value().getType(), into.value(), indices, updates.value(),
                                dimensions);
  const mlir::Type scalar = HloBuilder::ScalarOf(into.element());
  b.BuildRegion(op.getUpdateComputation(), {scalar, scalar}, [&](mlir::ValueRange pair) {
    return Values{combine(into.With(pair[0]), into.With(pair[1])).value()};
  });
  return into.With(op.getResult(0));
}

}  // namespace graphcc::hlo::gradient
