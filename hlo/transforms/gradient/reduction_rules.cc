// Reductions and pooling, by sum, maximum, minimum or product.

#include "hlo/analysis/reducers.h"
#include "hlo/builder/reductions.h"
#include "hlo/transforms/gradient/rules.h"

namespace graphcc::hlo::gradient {
namespace {

constexpr llvm::StringLiteral kUnknownReducer =
    "its region is not one sum, product, maximum or minimum";

Expr Products(Expr x, Accumulation how) {
  HloBuilder& b = x.builder();
  return x.With(Accumulate(b, x.value(), b.Scalar(x.element(), 1), how,
                           [&](Value one, Value other) { return b.Mul(one, other); }));
}

// Nothing is divided, so zeros need no care.
Expr ProductOfOthers(Expr x, DimsRef dimensions) {
  const Dims order = Join(dimensions, DimensionsExcept(RankOf(x.value()), dimensions));
  const Expr moved = Transpose(x, order);
  const int64_t length = Product(SelectDimensions(x.shape(), dimensions));
  const Expr columns = Reshape(moved, {length, Product(x.shape()) / length});
  const Expr before = Products(columns, {.exclusive = true});
  const Expr others = before * Products(columns, {.exclusive = true, .reverse = true});
  return Transpose(Reshape(others, moved.shape()), InversePermutation(order));
}

mlir::LogicalResult OfReduce(const Site& site, ReduceOp op) {
  mlir::Operation* reducer = MatchSimpleReducer(op.getBody());
  if (!mlir::isa_and_present<AddOp, MaxOp, MinOp, MulOp>(reducer)) {
    return site.Refuse(kUnknownReducer);
  }
  const Value input = op.getInputs().front();
  const Value init = op.getInitValues().front();
  const DimsRef dimensions = op.getDimensions();
  const Dims kept = KeptShape(ShapeOf(input), dimensions);
  const Expr g = Reshape(site.Incoming(), kept);
  const Expr x = Cast(site.Wrap(input), g.element());
  if (mlir::isa<AddOp>(reducer)) {
    site.Give(input, [&] { return BroadcastTo(g, x.shape()); });
    site.Give(init, [&] { return g; });
  } else if (mlir::isa<MulOp>(reducer)) {
    site.Give(input,
              [&] { return g * Cast(g.With(init), g.element()) * ProductOfOthers(x, dimensions); });
    site.Give(init, [&] {
      return g * Reshape(g.With(ReduceProduct(site.b, x.value(), dimensions)), kept);
    });
  } else {  // Equal extremes share the cotangent.
    const Expr is_extreme = x == Reshape(site.Wrap(op.getResult(0)), kept);
    const Expr count = Sum(Cast(is_extreme, site.b.getI32Type()), dimensions);
    site.Give(input, [&] { return Where(is_extreme, g / Cast(count, g.element()), 0); });
    site.Give(init, [&] { return Where(count == 0, g, 0); });
  }
  return mlir::success();
}

// Windows that lie side by side: each cotangent is repeated over its window.
Expr OfTiledSum(Expr g, const Window& window, DimsRef shape) {
  Dims split, places, covered, low, high;
  for (auto [d, size] : llvm::enumerate(window.sizes)) {
    places.push_back(std::ssize(split));
    split.append({g.shape()[d], size});
    covered.push_back(g.shape()[d] * size);
    low.push_back(-window.padding_low[d]);
    high.push_back(shape[d] - covered.back() - low.back());
  }
  HloBuilder& b = g.builder();
  const Value repeated = b.Reshape(b.Broadcast(g.value(), split, places), covered);
  return g.With(b.Pad(repeated, b.Scalar(g.element(), 0), low, high));
}

Expr OfSlidingSum(Expr g, const Window& window, DimsRef shape) {
  if (window.sizes == window.strides && AllAre(window.base_dilations, 1) &&
      AllAre(window.window_dilations, 1)) {
    return OfTiledSum(g, window, shape);
  }
  HloBuilder& b = g.builder();
  const Value zero = b.Scalar(g.element(), 0);
  auto sum = b.create<ReduceWindowOp>(g.value(), zero, TransposeWindow(window, shape, g.shape()));
  b.BuildRegion(sum.getBody(), {zero.getType(), zero.getType()},
                [&](mlir::ValueRange pair) { return Values{b.Add(pair[0], pair[1])}; });
  return g.With(sum.getResult(0));
}

// Each cotangent goes to the first extreme of its window. Padding has an offset beyond the end, so
// it loses ties, and what it wins is dropped.
Expr OfSlidingExtreme(Expr g, Expr x, Value init, const Window& window, bool is_maximum) {
  HloBuilder& b = g.builder();
  const int64_t count = Product(x.shape());
  const Value offsets = Offsets(b, x.shape());
  const Values inits = {init, b.IntScalar(ElementTypeOf(offsets), count)};
  auto search = b.create<ReduceWindowOp>(Values{x.value(), offsets}, inits, window);
  const mlir::Type value = init.getType();
  const mlir::Type offset = inits[1].getType();
  b.BuildRegion(search.getBody(), {value, offset, value, offset}, [&](mlir::ValueRange pairs) {
    const Value is_better = is_maximum ? b.Gt(pairs[0], pairs[2]) : b.Lt(pairs[0], pairs[2]);
    const Value is_equal = b.Eq(pairs[0], pairs[2]);
    const Value stays = b.Or(is_better, b.And(is_equal, b.Lt(pairs[1], pairs[3])));
    return Values{b.Select(stays, pairs[0], pairs[2]), b.Select(stays, pairs[1], pairs[3])};
  });
  const auto dimensions = ScatterDimensionNumbersAttr::get(
      b.getContext(), /*update_window_dims=*/{}, /*inserted_window_dims=*/Dims{0}, {}, {},
      /*scatter_dims_to_operand_dims=*/Dims{0}, /*index_vector_dim=*/window.rank());
  return Reshape(Scatter(Full(b, count, g.element(), 0), search.getResult(1), g, dimensions),
                 x.shape());
}

std::optional<Accumulation> AsRunningTotal(const Window& window, DimsRef shape) {
  if (!AllAre(window.strides, 1) || !AllAre(window.base_dilations, 1) ||
      !AllAre(window.window_dilations, 1)) {
    return std::nullopt;
  }
  for (int64_t d = 0; d < window.rank(); ++d) {
    const Dims none(window.rank(), 0);
    Dims padding = none;
    padding[d] = shape[d] - 1;
    if (window.sizes[d] != shape[d] || Product(window.sizes) != shape[d]) continue;
    if (window.padding_low == padding && window.padding_high == none) return {{.dimension = d}};
    if (window.padding_low == none && window.padding_high == padding) {
      return {{.dimension = d, .reverse = true}};
    }
  }
  return std::nullopt;
}

// The product of what precedes x[i], times r[i] = g[i] + x[i + 1] r[i + 1]. The recurrence is
// solved by doubling its reach.
Expr OfRunningProduct(Expr g, Expr x, Accumulation how) {
  const auto ahead = [&](Expr values, int64_t distance) {
    Dims low(x.shape().size(), 0);
    low[how.dimension] = how.reverse ? distance : -distance;
    HloBuilder& b = x.builder();
    return x.With(b.Pad(values.value(), b.Scalar(x.element(), 0), low,
                        llvm::map_to_vector(low, std::negate<>())));
  };
  Expr factor = ahead(x, 1);
  for (int64_t reach = 1; reach < x.size(how.dimension); reach *= 2) {
    g = g + factor * ahead(g, reach);
    factor = factor * ahead(factor, reach);
  }
  how.exclusive = true;
  return g * Products(x, how);
}

mlir::LogicalResult OfReduceWindow(const Site& site, ReduceWindowOp op) {
  mlir::Operation* reducer = MatchSimpleReducer(op.getBody());
  if (!mlir::isa_and_present<AddOp, MaxOp, MinOp, MulOp>(reducer)) {
    return site.Refuse(kUnknownReducer);
  }
  const Expr x = site.Wrap(op.getInputs().front());
  const Value init = op.getInitValues().front();
  if (site.Wants(init)) return site.Refuse("its initial value varies");
  const Expr g = site.Incoming();
  const Window window = op.getWindow();
  if (mlir::isa<AddOp>(reducer)) {
    site.Give(x.value(), [&] { return OfSlidingSum(g, window, x.shape()); });
  } else if (mlir::isa<MaxOp, MinOp>(reducer)) {
    site.Give(x.value(),
              [&] { return OfSlidingExtreme(g, x, init, window, mlir::isa<MaxOp>(reducer)); });
  } else {
    const std::optional<Accumulation> how = AsRunningTotal(window, x.shape());
    if (!how || !MayRepeatInitialValue(op)) {
      return site.Refuse("it multiplies, but is not a cumulative product");
    }
    site.Give(x.value(), [&] { return OfRunningProduct(g, Cast(x, g.element()), *how); });
  }
  return mlir::success();
}

constexpr Rule kRules[] = {kRule<ReduceOp, OfReduce>, kRule<ReduceWindowOp, OfReduceWindow>};

}  // namespace

llvm::ArrayRef<Rule> ReductionRules() { return kRules; }

}  // namespace graphcc::hlo::gradient
