#include "backends/common/planning/row_analysis.h"

#include <optional>

#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::codegen {
namespace {

using hlo::Coordinates;
using hlo::Index;

// Neighbours that are this far apart in memory lie in different cache lines.
constexpr int64_t kFarStride = 16;

// How many leading dimensions of its result the hero's own loops can take as rows.
size_t CountFreeLeadingDimensions(mlir::Operation* hero) {
  const size_t rank = hlo::RankOf(hero->getResult(0));
  return llvm::TypeSwitch<mlir::Operation*, size_t>(hero)
      .Case([](hlo::ConcatenateOp op) {
        return hlo::SharesWorkAmongPieces(op) ? op.getDimension() : 0;
      })
      .Case([](hlo::DotGeneralOp) { return 0; })
      .Case([&](hlo::PackedDotOp) { return rank - 1; })
      .Case([&](hlo::ReduceOp op) {
        return op.getDimensions().empty() ? 0 : *llvm::min_element(op.getDimensions());
      })
      .Default([&](mlir::Operation*) { return hlo::IsHero(hero) ? 0 : rank; });
}

bool IsInRow(const Index& offset, mlir::Value tensor, const Index& row, int64_t rows) {
  const int64_t elements = hlo::CountElements(tensor);
  return elements % rows == 0 && (offset - row * (elements / rows)).range().Within(elements / rows);
}

// Nothing if the kernel transposes rows into columns, for which it needs many rows at once.
std::optional<RowView> ViewAsRows(hlo::FusionOp fusion, size_t leading) {
  mlir::Operation* hero = fusion.getHero();
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(hero->getResult(0));
  hlo::Unknowns unknowns;
  Coordinates at = unknowns.Inside(shape);
  const int64_t rows = hlo::Product(shape.take_front(leading));
  const Index row = Linearize(llvm::ArrayRef(at).take_front(leading), shape.take_front(leading));

  std::vector<hlo::Access> accesses = hlo::EpilogueAccesses(fusion, Linearize(at, shape), unknowns);
  RowView view = {rows, llvm::BitVector(fusion.getNumOperands(), true),
                  IsInRow(accesses.back().index, fusion.getResult(0), row, rows)};

  const mlir::ValueRange walked = mlir::isa<hlo::ConcatenateOp>(hero)
                                      ? mlir::ValueRange(hero->getOperands())
                                      : hero->getResults();
  at.resize(leading);
  llvm::append_range(at, unknowns.Inside(hlo::ShapeOf(walked[0]).drop_front(leading)));
  if (!mlir::isa<hlo::PackedDotOp, hlo::ReduceOp>(hero) && at.size() > leading) {
    at.back() = Index::Lanes(hlo::ShapeOf(walked[0]).back());
  }
  llvm::append_range(accesses, hlo::CollectAccesses(walked, at, unknowns));
  for (const auto& [argument, index] : accesses) {
    if (!argument || IsInRow(index, argument, row, rows)) continue;
    if (index.LaneStride().value_or(0) >= kFarStride) return std::nullopt;
    view.reads_own_row.reset(argument.getArgNumber());
  }
  return view;
}

}  // namespace

std::vector<RowView> FindRowViews(hlo::FusionOp fusion) {
  mlir::Operation* hero = fusion.getHero();
  std::vector<RowView> views;
  for (size_t leading = 1; leading <= CountFreeLeadingDimensions(hero); ++leading) {
    if (hlo::ShapeOf(hero->getResult(0))[leading - 1] == 1) continue;
    if (std::optional<RowView> view = ViewAsRows(fusion, leading)) {
      views.push_back(std::move(*view));
    }
  }
  return views;
}

}  // namespace graphcc::codegen
