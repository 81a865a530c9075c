#include "compiler/frontends/lowering/arrays/pieces.h"

#include "hlo/builder/slices.h"

namespace graphcc::lowering {

using mlir::FailureOr;
using mlir::Value;

FailureOr<Value> Concatenate(const Site& site, mlir::ValueRange pieces, int64_t axis) {
  if (pieces.empty()) return site.Error() << "has nothing to join, and so no shape";
  const mlir::RankedTensorType first = hlo::TensorTypeOf(pieces[0]);
  const FailureOr<int64_t> dimension = site.Axis(axis, first.getRank());
  if (failed(dimension)) return mlir::failure();
  hlo::Dims joined(first.getShape());
  joined[*dimension] = 0;
  for (const Value piece : pieces) {
    hlo::Dims shape(hlo::ShapeOf(piece));
    const bool has_rank = shape.size() == joined.size();
    if (has_rank) shape[*dimension] = joined[*dimension] += shape[*dimension];
    if (shape != joined || hlo::ElementTypeOf(piece) != first.getElementType()) {
      return site.Error() << "cannot join " << hlo::FormatType(first) << " and "
                          << hlo::FormatType(piece.getType()) << " along axis " << axis;
    }
    if (failed(site.CheckShape(joined))) return mlir::failure();
  }
  return site.b.Concatenate(pieces, *dimension);
}

FailureOr<Value> Stack(const Site& site, mlir::ValueRange pieces, int64_t axis) {
  Values rows;
  for (const Value piece : pieces) {
    const FailureOr<int64_t> dimension = site.Axis(axis, hlo::RankOf(piece) + 1);
    if (failed(dimension)) return mlir::failure();
    rows.push_back(hlo::InsertDimension(site.b, piece, *dimension));
  }
  return Concatenate(site, rows, axis);
}

Lowered SplitBySizes(const Site& site, Value x, int64_t axis, llvm::ArrayRef<int64_t> sizes) {
  int64_t left = hlo::ShapeOf(x)[axis];
  for (const int64_t size : sizes) left = size < 0 || size > left ? -1 : left - size;
  if (left == 0) return hlo::Split(site.b, x, axis, sizes);
  return site.Error() << "cannot split axis " << axis << " of " << hlo::FormatType(x.getType())
                      << " into " << FormatInts(sizes);
}

}  // namespace graphcc::lowering
