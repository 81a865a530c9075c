#include "compiler/frontends/tensorflow/lowering/control/effects.h"

#include "hlo/ir/ops.h"

namespace graphcc::tf {

EffectsSince::EffectsSince(const mlir::OpBuilder& builder)
    : block_(builder.getInsertionBlock()),
      last_(builder.getInsertionPoint() == block_->begin()
                ? nullptr
                : &*std::prev(builder.getInsertionPoint())) {}

void EffectsSince::Forget() const {
  const auto first = last_ == nullptr ? block_->begin() : std::next(last_->getIterator());
  block_->walk(first, block_->end(), [](hlo::CustomCallOp call) { call.setHasSideEffect(false); });
}

}  // namespace graphcc::tf
