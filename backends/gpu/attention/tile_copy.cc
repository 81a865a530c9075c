#include "backends/gpu/attention/tile_copy.h"

#include <optional>

#include "backends/gpu/attention/attention.h"
#include "backends/gpu/matrix/tensor_core.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/literal/literal.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using hlo::Index;
using mlir::Value;

// The address of a piece that lies in memory just as the tile wants it, or else null.
Value AddressOfPiece(Kernel& kernel, const TileCopy& copy, const Index& row, const Index& column,
                     int64_t lanes) {
  Value x = copy.source;
  hlo::Coordinates at = copy.locate(row, column + Index::Lanes(lanes));
  while (mlir::Operation* op = x.getDefiningOp()) {
    if (!hlo::IsRearrangement(op) && !IsFloatWidening(op)) return nullptr;
    if (hlo::IsRearrangement(op)) at = hlo::SourceCoordinates(op, at);
    x = op->getOperand(0);
  }
  const Index offset = Linearize(at, hlo::ShapeOf(x)) - Index::Lanes(lanes);
  if (hlo::ElementTypeOf(x) != copy.element || lanes == 1 || offset.lanes() > 1 ||
      offset % lanes != 0) {
    return nullptr;
  }
  return AddressOf(kernel.builder(), kernel.elements().Input(x), offset);
}

void CopyPiece(Kernel& kernel, const TileCopy& copy, const Index& first, const Index& position,
               int64_t lanes) {
  codegen::KernelBuilder& b = kernel.builder();
  const Index row = position / (copy.tile_columns / lanes);
  const Index piece = position % (copy.tile_columns / lanes);
  const Index place = copy.row_in_tile(row);
  const Value is_inside =
      b.And(b.IsBelow(first + row, copy.rows), b.IsBelow(piece, copy.columns / lanes));
  const Index source_row = b.Clamp(first + row, copy.rows);
  const Index column = b.Clamp(piece, copy.columns / lanes) * lanes;
  if (const Value from = AddressOfPiece(kernel, copy, source_row, column, lanes)) {
    return CopyAsync(b, copy.tile.Address(b, place, piece * lanes), from, kVectorBytes, is_inside);
  }
  const Value computed =
      kernel.elements().Emit(copy.source, copy.locate(source_row, column + Index::Lanes(lanes)));
  Value stored = b.Spread(kernel.elements().elementwise().ToStorage(computed, copy.element), lanes);
  if (is_inside) {
    stored = b.create<arith::SelectOp>(is_inside, stored, b.Zeros(stored.getType()));
  }
  copy.tile.Store(b, place, piece * lanes, stored);
}

}  // namespace

void TileCopy::Start(Kernel& kernel, const Index& first, int64_t count) const {
  Grid& grid = kernel.grid();
  const int64_t piece = kVectorBytes / hlo::ElementBytes(element);
  const int64_t lanes = columns % piece == 0 ? piece : 1;
  const int64_t positions = count * tile_columns / lanes;
  const auto copy = [&](const Index& position) {
    CopyPiece(kernel, *this, first, position, lanes);
  };
  if (lanes == 1) return grid.ForEach(positions, copy);
  for (int64_t start = 0; start < positions; start += grid.threads()) {
    grid.IfBelow(start + grid.Thread(), positions, copy);
  }
}

}  // namespace graphcc::gpu
