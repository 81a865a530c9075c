#include "backends/common/planning/row_analysis.h"

#include <optional>

#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::codegen {
namespace {

using hlo::Coordinates;
using hlo::Dims;
using hlo::Index;

// Neighbours that are this far apart in memory lie in different cache lines.
constexpr int64_t kFarStride = 16;

// The products of the first `fewest` to `most` dimensions of `shape`.
Dims LeadingProducts(llvm::ArrayRef<int64_t> shape, size_t fewest, size_t most) {
  Dims products;
  for (size_t count = fewest; count <= most; ++count) {
    products.push_back(hlo::Product(shape.take_front(count)));
  }
  return products;
}

// The numbers of rows that the hero's own loops allow.
Dims RowCountsOfHero(hlo::FusionOp fusion) {
  mlir::Operation* hero = fusion.getHero();
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(hero->getResult(0));
  return llvm::TypeSwitch<mlir::Operation*, Dims>(hero)
      .Case([&](hlo::ConcatenateOp op) {
        return LeadingProducts(shape, 1, hlo::SharesWorkAmongPieces(op) ? op.getDimension() : 0);
      })
      .Case([&](hlo::PackedDotOp op) {
        return LeadingProducts(shape, op.getBatchDimensions().size() + 1, shape.size() - 1);
      })
      .Case([&](hlo::ReduceOp op) {
        const llvm::ArrayRef<int64_t> reduced = op.getDimensions();
        return LeadingProducts(shape, 1, reduced.empty() ? 0 : *llvm::min_element(reduced));
      })
      .Default([&](mlir::Operation*) {
        return hlo::IsHero(hero) ? Dims() : LeadingProducts(shape, 1, shape.size());
      });
}

// The values that the kernel's loops walk.
mlir::ValueRange WalkedValues(hlo::FusionOp fusion) {
  auto pieces = mlir::dyn_cast<hlo::ConcatenateOp>(fusion.getRoot());
  return pieces ? pieces.getInputs() : fusion.getRootResults();
}

bool IsInRow(const hlo::Access& access, const Index& row, int64_t rows) {
  const int64_t elements = hlo::TensorTypeOf(access.argument).getNumElements();
  return elements % rows == 0 &&
         (access.index - row * (elements / rows)).range().Within(elements / rows);
}

// Nothing if the kernel transposes rows into columns, for which it needs many rows at once.
std::optional<RowView> ViewAsRows(hlo::FusionOp fusion, size_t leading) {
  hlo::Unknowns unknowns;
  const auto row_shape = hlo::ShapeOf(fusion.getResult(0)).take_front(leading);
  const Coordinates row_at = unknowns.Inside(row_shape);
  const Index row = Linearize(row_at, row_shape);
  RowView view = {hlo::Product(row_shape), llvm::BitVector(fusion.getNumOperands(), true)};
  const bool is_loop = !mlir::isa<hlo::PackedDotOp, hlo::ReduceOp>(fusion.getHero());

  for (const mlir::Value value : WalkedValues(fusion)) {
    const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(value);
    Coordinates at = row_at;
    llvm::append_range(at, unknowns.Inside(shape.drop_front(leading)));
    if (is_loop && shape.size() > leading) at.back() = Index::Lanes(shape.back());
    for (const hlo::Access& access : hlo::CollectAccesses(value, at, unknowns)) {
      if (!access.argument || IsInRow(access, row, view.rows)) continue;
      if (access.index.LaneStride().value_or(0) >= kFarStride) return std::nullopt;
      view.reads_own_row.reset(access.argument.getArgNumber());
    }
  }
  return view;
}

}  // namespace

std::vector<RowView> FindRowViews(hlo::FusionOp fusion) {
  const Dims allowed = RowCountsOfHero(fusion);
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(fusion.getResult(0));
  std::vector<RowView> views;
  for (size_t leading = 1; leading <= shape.size(); ++leading) {
    if (shape[leading - 1] == 1 ||
        !llvm::is_contained(allowed, hlo::Product(shape.take_front(leading)))) {
      continue;
    }
    if (std::optional<RowView> view = ViewAsRows(fusion, leading))
      views.push_back(std::move(*view));
  }
  return views;
}

}  // namespace graphcc::codegen
