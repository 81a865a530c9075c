#include "backends/common/places.h"

#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"

namespace graphcc::codegen {
namespace {

Place PlaceFor(mlir::Attribute assigned) {
  if (auto borrowed = mlir::dyn_cast<mlir::ArrayAttr>(assigned)) {
    Place place = PlaceFor(borrowed[0]);
    place.offset += mlir::cast<mlir::IntegerAttr>(borrowed[1]).getInt();
    return place;
  }
  if (auto output = mlir::dyn_cast<hlo::OutputAttr>(assigned)) {
    return {.base = Place::Base::kOutput, .index = output.getIndex()};
  }
  return {.base = Place::Base::kWorkspace,
          .offset = mlir::cast<hlo::WorkspaceAttr>(assigned).getOffset()};
}

}  // namespace

Place Places::Of(mlir::Value value) {
  value = hlo::SkipViews(value);
  if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value)) {
    auto loop = mlir::dyn_cast<hlo::WhileOp>(argument.getOwner()->getParentOp());
    if (loop) return Of(loop.getResult(argument.getArgNumber()));
    return {.base = Place::Base::kInput, .index = argument.getArgNumber()};
  }
  if (auto constant = value.getDefiningOp<hlo::ConstantOp>()) {
    const auto [entry, is_new] = weight_offsets_.try_emplace(constant.getValue());
    if (is_new) entry->second = weights_.Place(hlo::ReadConstant(constant));
    return {.base = Place::Base::kWeights, .offset = entry->second};
  }
  const auto assigned =
      value.getDefiningOp()->getAttrOfType<mlir::ArrayAttr>(hlo::kBuffersAttribute);
  return PlaceFor(assigned[mlir::cast<mlir::OpResult>(value).getResultNumber()]);
}

}  // namespace graphcc::codegen
