// Ops whose output shapes depend on the values of an input, which must be known at compile time.

#include "compiler/frontends/lowering/arrays/selections.h"

#include <utility>

#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"

namespace graphcc::onnx {
namespace {

Value Vector(const Site& site, Ints values) {
  return site.b.IntVector(site.b.getI64Type(), values);
}

// The first input and the axis along it. Without an axis it is flattened.
FailureOr<std::pair<Value, int64_t>> DataAndAxis(const Site& site) {
  const Value x = site.inputs[0];
  if (!site.Has("axis")) {
    return std::pair(site.b.Reshape(x, hlo::Product(ShapeOf(x))), int64_t{0});
  }
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(x));
  if (failed(axis)) return mlir::failure();
  return std::pair(x, *axis);
}

Lowered LowerCompress(const Site& site) {
  const auto data = DataAndAxis(site);
  if (failed(data) || failed(site.CheckRank(1, 1, 1))) return mlir::failure();
  const auto [x, axis] = *data;
  const FailureOr<Dims> chosen = NonZeroPositions(site, 1);
  if (failed(chosen)) return mlir::failure();
  if (!chosen->empty() && chosen->back() >= ShapeOf(x)[axis]) {
    return site.Error() << "selects slice " << chosen->back() << " of " << ShapeOf(x)[axis];
  }
  return hlo::Take(site.b, x, Vector(site, *chosen), axis);
}

Lowered LowerNonZero(const Site& site) { return NonZeroCoordinates(site, 0); }

Lowered LowerUnique(const Site& site) {
  const auto data = DataAndAxis(site);
  if (failed(data)) return mlir::failure();
  const auto [x, axis] = *data;
  const FailureOr<hlo::Literal> known = site.Known(0);
  if (failed(known)) return mlir::failure();
  const auto slices = FindDistinctSlices(site, known->WithType(hlo::TensorTypeOf(x)), axis,
                                         {.sorts = site.Flag("sorted"), .merges_nans = true});
  if (failed(slices)) return mlir::failure();
  const Value indices = Vector(site, slices->firsts);
  return Values{hlo::Take(site.b, x, indices, axis), indices, Vector(site, slices->inverse),
                Vector(site, slices->counts)};
}

constexpr Lowering kRows[] = {
    {"Compress", LowerCompress},
    {"NonZero", LowerNonZero},
    {"Unique", LowerUnique},
};

}  // namespace

llvm::ArrayRef<Lowering> SelectionLowerings() { return kRows; }

}  // namespace graphcc::onnx
