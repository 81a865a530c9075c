#include "backends/common/kernel/pieces.h"

#include <functional>

#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {
namespace {

using hlo::Coordinates;

std::vector<Coordinates> OriginsOf(hlo::ConcatenateOp op) {
  Coordinates origin(hlo::RankOf(op));
  hlo::Index& start = origin[op.getDimension()];
  std::vector<Coordinates> origins;
  for (const mlir::Value piece : op.getInputs()) {
    origins.push_back(origin);
    start = start + hlo::ShapeOf(piece)[op.getDimension()];
  }
  return origins;
}

Coordinates EmitOrigin(FusionKernel& kernel, hlo::DynamicUpdateSliceOp op) {
  Coordinates origin;
  for (auto [start, size, updated] :
       llvm::zip_equal(op.getStartIndices(), hlo::ShapeOf(op), hlo::ShapeOf(op.getUpdate()))) {
    origin.push_back(kernel.elements().EmitStart(start, {}, size - updated));
  }
  return origin;
}

}  // namespace

std::vector<Pieces> Pieces::Of(FusionKernel& kernel) {
  mlir::Operation* hero = kernel.fusion().getHero();
  if (auto update = mlir::dyn_cast<hlo::DynamicUpdateSliceOp>(hero)) {
    return {Pieces(kernel, update.getUpdate(), EmitOrigin(kernel, update))};
  }
  auto concatenate = mlir::dyn_cast<hlo::ConcatenateOp>(hero);
  if (!concatenate) {
    const mlir::Value root = kernel.fusion().getYielded().front();
    return {Pieces(kernel, root, Coordinates(hlo::RankOf(root)))};
  }
  const std::vector<Coordinates> origins = OriginsOf(concatenate);
  if (hlo::SharesWorkAmongPieces(concatenate)) {
    return {Pieces(kernel, concatenate.getInputs(), origins)};
  }
  std::vector<Pieces> all;
  for (auto [piece, origin] : llvm::zip_equal(concatenate.getInputs(), origins)) {
    all.push_back(Pieces(kernel, piece, origin));
  }
  return all;
}

std::vector<hlo::Access> Pieces::AccessesAt(const Coordinates& at, hlo::Unknowns& unknowns) const {
  std::vector<hlo::Access> accesses = hlo::CollectAccesses(values_, at, unknowns);
  const bool is_root = whole() == kernel_->fusion().getRootResults()[0];
  const hlo::Index start = is_root ? 0 : OffsetOf(origins_[0]);
  llvm::append_range(accesses,
                     hlo::EpilogueAccesses(kernel_->fusion(), start + OffsetOf(at), unknowns));
  return accesses;
}

Rows Pieces::ChooseRows() const {
  return codegen::ChooseRows(shape(), std::bind_front(&Pieces::AccessesAt, this));
}

void Pieces::EmitAt(const Coordinates& at) const {
  if (values_[0] == whole()) return kernel_->EmitResults(OffsetOf(at));
  for (auto [origin, element] : llvm::zip_equal(origins_, kernel_->elements().Emit(values_, at))) {
    kernel_->elements().Bind(whole(), element);
    kernel_->EmitResults(OffsetOf(origin) + OffsetOf(at));
  }
}

}  // namespace graphcc::codegen
