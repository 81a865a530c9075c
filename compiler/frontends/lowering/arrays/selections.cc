#include "compiler/frontends/lowering/arrays/selections.h"

#include <bit>
#include <cmath>
#include <map>

#include "hlo/builder/indexing.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/rearrange.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::lowering {
namespace {

using hlo::Dims;
using hlo::ShapeOf;
using mlir::FailureOr;
using mlir::Value;

// Integers in the order of the elements. Zeros are equal, and NaNs come last.
Dims SortKeys(const hlo::Literal& literal, bool merges_nans) {
  if (hlo::IsFloat(literal.element_type())) {
    int64_t nan_key = INT64_MAX;
    return llvm::map_to_vector(FloatsOf(literal), [&](double x) {
      if (std::isnan(x)) return merges_nans ? nan_key : nan_key--;
      const auto magnitude = std::bit_cast<int64_t>(std::abs(x));
      return x < 0 ? -magnitude : magnitude;
    });
  }
  const int64_t flip = hlo::IsUnsignedInteger(literal.element_type()) ? INT64_MIN : 0;
  return llvm::map_to_vector(IntsOf(literal), [&](int64_t x) { return x ^ flip; });
}

// The positions along `axis` of each distinct slice, in the order of the slices' values.
llvm::SmallVector<Dims, 0> GroupEqualSlices(const hlo::Literal& x, int64_t axis, bool merges_nans) {
  const Dims others = hlo::DimensionsExcept(std::ssize(x.shape()), axis);
  const Dims keys = SortKeys(hlo::Transpose(x, hlo::Join(Dims{axis}, others)), merges_nans);
  const int64_t width = hlo::Product(hlo::SelectDimensions(x.shape(), others));
  std::map<Dims, Dims> groups;
  for (int64_t i = 0; i < x.shape()[axis]; ++i) {
    groups[Dims(llvm::ArrayRef(keys).slice(i * width, width))].push_back(i);
  }
  return llvm::to_vector<0>(llvm::make_second_range(groups));
}

}  // namespace

Value TakeOrSlice(const Site& site, Value x, Value indices, int64_t axis) {
  const std::optional<hlo::Literal> known = site.Find(indices);
  const Dims run = known ? IntsOf(*known) : Dims();
  if (run.empty() || run.front() < 0 || run.front() > ShapeOf(x)[axis] - std::ssize(run) ||
      run != hlo::Sequence(run.front(), std::ssize(run))) {
    return hlo::Take(site.b, x, indices, axis);
  }
  return site.b.Reshape(
      site.b.SliceInDim(x, axis, run.front(), run.back() + 1),
      hlo::Join(ShapeOf(x).take_front(axis), ShapeOf(indices), ShapeOf(x).drop_front(axis + 1)));
}

FailureOr<Dims> NonZeroPositions(const Site& site, size_t input) {
  const FailureOr<hlo::Literal> known = site.Known(input);
  if (failed(known)) return mlir::failure();
  Dims positions;
  for (const auto [i, flag] : llvm::enumerate(IntsOf(hlo::Convert(*known, site.b.getI1Type())))) {
    if (flag != 0) positions.push_back(static_cast<int64_t>(i));
  }
  return positions;
}

FailureOr<Value> NonZeroCoordinates(const Site& site, size_t input) {
  const FailureOr<Dims> positions = NonZeroPositions(site, input);
  if (failed(positions)) return mlir::failure();
  const llvm::ArrayRef<int64_t> shape = ShapeOf(site.inputs[input]);
  Dims coordinates;
  for (size_t d = 0; d < shape.size(); ++d) {
    const int64_t stride = hlo::Product(shape.drop_front(d + 1));
    for (const int64_t position : *positions) coordinates.push_back(position / stride % shape[d]);
  }
  return site.b.Reshape(site.b.IntVector(site.b.getI64Type(), coordinates),
                        {std::ssize(shape), std::ssize(*positions)});
}

FailureOr<DistinctSlices> FindDistinctSlices(const Site& site, const hlo::Literal& x, int64_t axis,
                                             Distinction how) {
  if (hlo::IsComplex(x.element_type())) return site.Error() << "cannot order complex numbers";
  if (x.num_elements() == 0 && failed(site.CheckListSize(x.shape()[axis]))) return mlir::failure();
  auto groups = GroupEqualSlices(x, axis, how.merges_nans);
  if (!how.sorts) llvm::sort(groups);
  DistinctSlices slices = {.inverse = Dims(x.shape()[axis])};
  for (const Dims& group : groups) {
    for (const int64_t position : group) slices.inverse[position] = std::ssize(slices.firsts);
    slices.firsts.push_back(group.front());
    slices.counts.push_back(std::ssize(group));
  }
  return slices;
}

}  // namespace graphcc::lowering
