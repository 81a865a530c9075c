#include "hlo/analysis/counters.h"

#include <algorithm>

#include "hlo/literal/constants.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

std::optional<int64_t> SignedConstant(mlir::Value x) {
  const auto element = mlir::dyn_cast_if_present<mlir::IntegerAttr>(SplatValue(x));
  if (!element || !IsSignedInteger(element.getType())) return std::nullopt;
  return element.getInt();
}

}  // namespace

std::optional<int64_t> FirstCount(WhileOp loop, mlir::Value value) {
  auto state = mlir::dyn_cast<mlir::BlockArgument>(value);
  if (!state || state.getParentRegion() != &loop.getBody()) return std::nullopt;
  auto next = Returned(loop.getBody())[state.getArgNumber()].getDefiningOp<AddOp>();
  if (!next || next.getLhs() != state || RankOf(state) != 0 || SignedConstant(next.getRhs()) != 1) {
    return std::nullopt;
  }
  return SignedConstant(loop->getOperand(state.getArgNumber()));
}

std::optional<Counter> FindCounter(WhileOp loop) {
  auto test = Returned(loop.getCond()).front().getDefiningOp<CompareOp>();
  if (!test || test.getComparisonDirection() != ComparisonDirection::LT) return std::nullopt;
  auto tested = mlir::dyn_cast<mlir::BlockArgument>(test.getLhs());
  if (!tested || tested.getParentRegion() != &loop.getCond()) return std::nullopt;

  const mlir::BlockArgument state = loop.getBody().getArgument(tested.getArgNumber());
  const std::optional<int64_t> first = FirstCount(loop, state);
  const std::optional<int64_t> limit = SignedConstant(test.getRhs());
  int64_t steps = 0;
  if (!first || !limit || llvm::SubOverflow(*limit, *first, steps)) return std::nullopt;
  return Counter{state, *first, std::max<int64_t>(steps, 0)};
}

}  // namespace graphcc::hlo
