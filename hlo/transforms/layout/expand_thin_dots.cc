// A product of 3x3 matrices fills no register tile, however many of them there are. As a multiply
// and a sum it can be laid out like any other op, with vectors that run across the batch.
//
//   %y = stablehlo.dot_general %a, %b : f32[1000,3,3] by f32[1000,3,3]
// becomes
//   %y = sum(broadcast(%a) * broadcast(%b)) : f32[1000,3,3,3] over the last dimension
//
// A dot is thin if two of its rows, columns and depth are short. Small dots stay, and so does a
// single one that is only deep.

#include "hlo/transforms/layout/expand_thin_dots.h"

#include <algorithm>

#include "hlo/builder/builder.h"
#include "hlo/builder/sum_products.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"

namespace graphcc::hlo {
namespace {

constexpr int64_t kShort = 8;
constexpr int64_t kLong = 16;
constexpr int64_t kSmallElements = 256;

bool IsThin(DotGeneralOp op) {
  const DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  const auto count = [](mlir::Value x, llvm::ArrayRef<int64_t> dimensions) {
    return Product(SelectDimensions(ShapeOf(x), dimensions));
  };
  const int64_t batch = count(op.getLhs(), dims.getLhsBatchingDimensions());
  const int64_t depth = count(op.getLhs(), dims.getLhsContractingDimensions());
  const int64_t rows = count(op.getLhs(), op.getLhsFreeDimensions());
  const int64_t columns = count(op.getRhs(), op.getRhsFreeDimensions());
  const int short_sides = (rows < kShort) + (columns < kShort) + (depth < kShort);
  return short_sides >= 2 && std::max({batch, rows, columns}) >= kLong &&
         batch * std::max({rows * depth, columns * depth, rows * columns}) > kSmallElements;
}

}  // namespace

mlir::LogicalResult ExpandThinDots(mlir::ModuleOp module) {
  module.walk([](DotGeneralOp op) {
    if (!IsThin(op)) return;
    HloBuilder b(op);
    op.replaceAllUsesWith(SumProducts(b, op));
    op.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
