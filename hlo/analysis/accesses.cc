#include "hlo/analysis/accesses.h"

#include <set>
#include <utility>

#include "hlo/analysis/index_maps.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

// The dimensions along which `op` computes with the coordinate itself.
llvm::SmallVector<int64_t> InspectedDimensions(mlir::Operation* op) {
  if (auto iota = mlir::dyn_cast<IotaOp>(op)) return {iota.getIotaDimension()};
  llvm::SmallVector<int64_t> dimensions;
  if (auto pad = mlir::dyn_cast<PadOp>(op)) {
    for (int64_t d = 0; d < RankOf(pad); ++d) {
      if (pad.getEdgePaddingLow()[d] > 0 || pad.getEdgePaddingHigh()[d] > 0 ||
          pad.getInteriorPadding()[d] > 0) {
        dimensions.push_back(d);
      }
    }
  }
  return dimensions;
}

bool HaveSameFootprint(mlir::Value a, mlir::Value b) {
  return ByteSize(a.getType()) == ByteSize(b.getType()) &&
         ElementBytes(ElementTypeOf(a)) == ElementBytes(ElementTypeOf(b));
}

}  // namespace

std::vector<Access> CollectAccesses(mlir::ValueRange values, const Coordinates& at,
                                    Unknowns& unknowns, mlir::Operation* given) {
  llvm::DenseMap<mlir::Value, std::set<Coordinates>> seen;
  std::vector<std::pair<mlir::Value, Coordinates>> pending;
  const auto visit = [&](mlir::Value value, const Coordinates& place) {
    if (seen[value].insert(place).second) pending.emplace_back(value, place);
  };
  for (const mlir::Value value : values) visit(value, at);

  std::vector<Access> accesses;
  while (!pending.empty()) {
    const auto [value, place] = std::move(pending.back());
    pending.pop_back();
    if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value)) {
      accesses.push_back({argument, Linearize(place, ShapeOf(argument))});
      continue;
    }
    mlir::Operation* op = value.getDefiningOp();
    if (op == given) continue;
    for (const int64_t d : InspectedDimensions(op)) accesses.push_back({nullptr, place[d]});
    ForEachRead(op, place, unknowns, [&](mlir::OpOperand& operand, const Coordinates& source) {
      visit(operand.get(), source);
    });
  }
  return accesses;
}

Index RootOffset(FusionOp fusion, Index offset) {
  const auto computes = [](mlir::Operation* user) { return !mlir::isa<YieldOp>(user); };
  for (mlir::Operation* op = fusion.getHero(); op != fusion.getRoot();) {
    op = *llvm::find_if(op->getUsers(), computes);
    if (auto transpose = mlir::dyn_cast<TransposeOp>(op)) {
      const Coordinates source = Delinearize(offset, ShapeOf(transpose.getOperand()));
      offset = Linearize(
          llvm::map_to_vector(transpose.getPermutation(), [&](int64_t d) { return source[d]; }),
          ShapeOf(transpose));
    }
  }
  return offset;
}

std::vector<Access> EpilogueAccesses(FusionOp fusion, const Index& offset, Unknowns& unknowns) {
  const Index stored = RootOffset(fusion, offset);
  std::vector<Access> accesses =
      CollectAccesses(fusion.getRootResults(), Delinearize(stored, ShapeOf(fusion.getResult(0))),
                      unknowns, fusion.getHero());
  accesses.push_back({nullptr, stored});
  return accesses;
}

llvm::BitVector OverwritableOperands(FusionOp fusion) {
  llvm::BitVector overwritable(fusion.getNumOperands());
  if (const unsigned destinations = CountDestinations(fusion)) {
    return overwritable.set(0, destinations);
  }
  // These write in an order of their own.
  if (fusion.getUnrolled() || mlir::isa<ConcatenateOp, FusionOp, SortOp>(fusion.getRoot())) {
    return overwritable;
  }
  if (mlir::isa<ReduceOp>(fusion.getHero()) && !fusion.getSideResults().empty()) {
    return overwritable;
  }

  for (mlir::OpOperand& operand : fusion->getOpOperands()) {
    overwritable[operand.getOperandNumber()] =
        llvm::all_of(fusion.getResults(),
                     [&](mlir::Value out) { return HaveSameFootprint(operand.get(), out); });
  }
  if (overwritable.none()) return overwritable;

  Unknowns unknowns;
  const llvm::ArrayRef<int64_t> shape = ShapeOf(fusion.getResult(0));
  const Coordinates at = unknowns.Inside(shape);
  const Index written = Linearize(at, shape);
  for (const auto& [argument, index] : CollectAccesses(fusion.getRootResults(), at, unknowns)) {
    if (argument && index != written) overwritable.reset(argument.getArgNumber());
  }
  return overwritable;
}

}  // namespace graphcc::hlo
