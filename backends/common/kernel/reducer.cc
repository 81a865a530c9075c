#include "backends/common/kernel/reducer.h"

#include "backends/common/kernel/identities.h"
#include "hlo/analysis/index_maps.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::codegen {

using hlo::Coordinates;

Reducer::Reducer(FusionKernel& kernel, hlo::ReduceOp op)
    : b_(kernel.builder()),
      op_(op),
      result_shape_(hlo::ShapeOf(op.getResult(0))),
      reduced_shape_(hlo::SelectDimensions(hlo::ShapeOf(op.getInputs()[0]), op.getDimensions())),
      identities_(IdentitiesOf(op)),
      elements_(kernel.elements()) {}

std::vector<hlo::Access> Reducer::AlongTerms(const Coordinates& reduced,
                                             hlo::Unknowns& unknowns) const {
  const Coordinates at = hlo::ReducedCoordinates(op_, unknowns.Inside(result_shape_), reduced);
  return hlo::CollectAccesses(op_.getInputs(), at, unknowns);
}

Values Reducer::Inputs(const Coordinates& at, const Coordinates& reduced) {
  return elements_.Emit(op_.getInputs(), hlo::ReducedCoordinates(op_, at, reduced));
}

Values Reducer::Initial(int64_t lanes) {
  return b_.SpreadEach(elements_.Emit(op_.getInitValues(), {}), lanes);
}

Values Reducer::Identities(int64_t lanes) {
  return llvm::map_to_vector(identities_, [&](mlir::Attribute identity) {
    return b_.Spread(elements_.elementwise().Constant(identity), lanes);
  });
}

Values Reducer::Combine(mlir::ValueRange left, mlir::ValueRange right) {
  return b_.SpreadEach(elements_.Apply(op_.getBody(), left, right), CountLanes(left[0]));
}

Values Reducer::Halve(Values partial, int64_t lanes) {
  for (int64_t width = CountLanes(partial[0]); width > lanes;) {
    width /= 2;
    const auto half = [&](int64_t first) {
      return llvm::map_to_vector(partial,
                                 [&](mlir::Value x) { return b_.TakeLanes(x, first, width); });
    };
    const Values low = half(0);
    partial = Combine(low, half(width));
  }
  return partial;
}

}  // namespace graphcc::codegen
