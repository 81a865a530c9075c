// Ops whose output shapes depend on the values of an input, which must be known at compile time.

#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"
#include "hlo/ir/types.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/rearrange.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::onnx {
namespace {

using hlo::Dims;
using mlir::FailureOr;
using mlir::Value;

Value Vector(const Site& site, llvm::ArrayRef<int64_t> values) {
  return site.b.IntVector(site.b.getI64Type(), values);
}

// The row-major positions of the elements that are not zero.
FailureOr<Dims> NonZeroPositions(const Site& site, size_t input) {
  const FailureOr<hlo::Literal> known = site.Known(input);
  if (failed(known)) return mlir::failure();
  Dims positions;
  for (const auto [i, flag] : llvm::enumerate(IntsOf(hlo::Convert(*known, site.b.getI1Type())))) {
    if (flag != 0) positions.push_back(static_cast<int64_t>(i));
  }
  return positions;
}

// The first input and the axis along it. Without an axis it is flattened.
FailureOr<std::pair<Value, int64_t>> DataAndAxis(const Site& site) {
  const Value x = site.inputs[0];
  if (!site.Has("axis")) {
    return std::pair(site.b.Reshape(x, hlo::Product(hlo::ShapeOf(x))), int64_t{0});
  }
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), hlo::RankOf(x));
  if (failed(axis)) return mlir::failure();
  return std::pair(x, *axis);
}

Lowered LowerCompress(const Site& site) {
  const auto data = DataAndAxis(site);
  if (failed(data) || failed(site.CheckRank(1, 1, 1))) return mlir::failure();
  const auto [x, axis] = *data;
  const FailureOr<Dims> chosen = NonZeroPositions(site, 1);
  if (failed(chosen)) return mlir::failure();
  if (!chosen->empty() && chosen->back() >= hlo::ShapeOf(x)[axis]) {
    return site.Error() << "selects slice " << chosen->back() << " of " << hlo::ShapeOf(x)[axis];
  }
  return hlo::Take(site.b, x, Vector(site, *chosen), axis);
}

Lowered LowerNonZero(const Site& site) {
  const FailureOr<Dims> positions = NonZeroPositions(site, 0);
  if (failed(positions)) return mlir::failure();
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(site.inputs[0]);
  Dims coordinates;
  for (size_t d = 0; d < shape.size(); ++d) {
    const int64_t stride = hlo::Product(shape.drop_front(d + 1));
    for (const int64_t position : *positions) coordinates.push_back(position / stride % shape[d]);
  }
  return site.b.Reshape(Vector(site, coordinates), {std::ssize(shape), std::ssize(*positions)});
}

// Integers in the order of the elements. Zeros are equal, and so are NaNs, which come last.
Dims SortKeys(const hlo::Literal& literal) {
  if (hlo::IsFloat(literal.element_type())) {
    return llvm::map_to_vector(FloatsOf(literal), [](double x) {
      const auto magnitude = std::bit_cast<int64_t>(std::abs(x));
      return std::isnan(x) ? INT64_MAX : (x < 0 ? -magnitude : magnitude);
    });
  }
  const int64_t flip = hlo::IsUnsignedInteger(literal.element_type()) ? INT64_MIN : 0;
  return llvm::map_to_vector(IntsOf(literal), [&](int64_t x) { return x ^ flip; });
}

// The positions along `axis` of each distinct slice, in the order of the slices' values.
llvm::SmallVector<Dims, 0> GroupEqualSlices(const hlo::Literal& x, int64_t axis) {
  const Dims others = hlo::DimensionsExcept(std::ssize(x.shape()), axis);
  const Dims keys = SortKeys(hlo::Transpose(x, hlo::Join(Dims{axis}, others)));
  const int64_t width = hlo::Product(hlo::SelectDimensions(x.shape(), others));
  std::map<Dims, Dims> groups;
  for (int64_t i = 0; i < x.shape()[axis]; ++i) {
    groups[Dims(llvm::ArrayRef(keys).slice(i * width, width))].push_back(i);
  }
  return llvm::to_vector<0>(llvm::make_second_range(groups));
}

Lowered LowerUnique(const Site& site) {
  const auto data = DataAndAxis(site);
  if (failed(data)) return mlir::failure();
  const auto [x, axis] = *data;
  if (hlo::IsComplex(hlo::ElementTypeOf(x))) return site.Error() << "cannot order complex numbers";
  const FailureOr<hlo::Literal> known = site.Known(0);
  if (failed(known)) return mlir::failure();
  auto groups = GroupEqualSlices(known->WithType(hlo::TensorTypeOf(x)), axis);
  if (!site.Flag("sorted")) llvm::sort(groups);
  Dims firsts, counts, inverse(hlo::ShapeOf(x)[axis]);
  for (const Dims& group : groups) {
    for (const int64_t position : group) inverse[position] = std::ssize(firsts);
    firsts.push_back(group.front());
    counts.push_back(std::ssize(group));
  }
  const Value indices = Vector(site, firsts);
  return Values{hlo::Take(site.b, x, indices, axis), indices, Vector(site, inverse),
                Vector(site, counts)};
}

constexpr Lowering kRows[] = {
    {"Compress", LowerCompress},
    {"NonZero", LowerNonZero},
    {"Unique", LowerUnique},
};

}  // namespace

llvm::ArrayRef<Lowering> SelectionLowerings() { return kRows; }

}  // namespace graphcc::onnx
