#include "backends/common/kernel/element_emitter.h"

#include <memory>

#include "hlo/analysis/index_maps.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace graphcc::codegen {

namespace arith = mlir::arith;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

// Forgets the elements that were computed while it lived, which may be valid only under a
// condition, and restores the mask.
class ElementEmitter::Scope {
 public:
  explicit Scope(ElementEmitter& emitter)
      : emitter_(emitter), cached_(emitter.cached_in_order_.size()), mask_(emitter.mask_) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  ~Scope() {
    for (const auto entry : llvm::drop_begin(emitter_.cached_in_order_, cached_)) {
      emitter_.cache_.erase(entry);
    }
    emitter_.cached_in_order_.resize(cached_);
    emitter_.mask_ = mask_;
  }

 private:
  ElementEmitter& emitter_;
  size_t cached_;
  Value mask_;
};

Buffer BufferFor(Value value, Value pointer) {
  return {pointer, StorageType(hlo::ElementTypeOf(value)), hlo::CountElements(value)};
}

ElementEmitter::ElementEmitter(KernelBuilder& builder, ArithmeticFeatures features,
                               hlo::FusionOp fusion, mlir::ValueRange pointers)
    : builder_(builder), elementwise_(builder, features) {
  for (auto [argument, pointer] : llvm::zip(fusion.getBody()->getArguments(), pointers)) {
    inputs_[argument] = BufferFor(argument, pointer);
  }
  pointers = pointers.drop_front(fusion.getNumOperands() + fusion.getRootResults().size());
  for (auto [value, pointer] : llvm::zip(fusion.getSideResults(), pointers)) {
    side_results_[value] = BufferFor(value, pointer);
  }
}

Values ElementEmitter::Emit(mlir::ValueRange values, const Coordinates& at) {
  const Scope scope(*this);
  Values elements = llvm::map_to_vector(values, [&](Value value) { return Element(value, at); });
  for (const auto& [value, offset, element] : std::exchange(unstored_, {})) {
    builder_.Store(side_results_.at(value), offset,
                   elementwise_.ToStorage(element, hlo::ElementTypeOf(value)));
  }
  return elements;
}

Values ElementEmitter::Apply(mlir::Region& region, mlir::ValueRange arguments) {
  for (auto [parameter, argument] : llvm::zip_equal(region.getArguments(), arguments)) {
    Bind(parameter, argument);
  }
  return Emit(region.front().getTerminator()->getOperands(), {});
}

Values ElementEmitter::Apply(mlir::Region& region, mlir::ValueRange left, mlir::ValueRange right) {
  Values arguments(left);
  llvm::append_range(arguments, right);
  return Apply(region, arguments);
}

Value ElementEmitter::Element(Value value, const Coordinates& at) {
  if (const Value bound = bound_.lookup(value)) return bound;
  Cache::key_type key(value.getAsOpaquePointer(), at);
  if (const auto cached = cache_.find(key); cached != cache_.end()) return cached->second;
  const Value element = Compute(value, at);
  if (side_results_.contains(value)) {
    unstored_.push_back({value, Linearize(at, hlo::ShapeOf(value)), element});
  }
  cached_in_order_.push_back(cache_.emplace(std::move(key), element).first);
  return element;
}

Value ElementEmitter::Compute(Value value, const Coordinates& at) {
  mlir::Operation* op = value.getDefiningOp();
  if (op == nullptr) {
    const Value stored =
        builder_.Load(inputs_.at(value), Linearize(at, hlo::ShapeOf(value)), mask_);
    return elementwise_.FromStorage(stored, hlo::ElementTypeOf(value));
  }
  if (hlo::IsRearrangement(op)) return Element(op->getOperand(0), hlo::SourceCoordinates(op, at));
  return llvm::TypeSwitch<mlir::Operation*, Value>(op)
      .Case([&](hlo::ConstantOp) { return elementwise_.Constant(hlo::SplatValue(value)); })
      .Case<hlo::DynamicSliceOp, hlo::GatherOp, hlo::IotaOp, hlo::PadOp>(
          [&](auto typed) { return Compute(typed, at); })
      .Default([&](mlir::Operation*) {
        const Values operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
          return Element(operand, hlo::ElementwiseCoordinates(operand, at));
        });
        return elementwise_.Emit(op, builder_.SpreadAlike(operands));
      });
}

Value ElementEmitter::Compute(hlo::IotaOp op, const Coordinates& at) {
  const Index& position = at[op.getIotaDimension()];
  const mlir::Type type = builder_.TypeThatHolds(position);
  return elementwise_.Convert(builder_.Evaluate(position, type), type, hlo::ElementTypeOf(op));
}

// Conditions that hold for all lanes or none become a branch, and the others a mask.
Value ElementEmitter::Compute(hlo::PadOp op, const Coordinates& at) {
  const Value padding = Element(op.getPaddingValue(), {});
  const Coordinates source = hlo::SourceCoordinates(op, at);
  Value all_inside;
  Value each_inside;
  const auto require_below = [&](const Index& index, int64_t size) {
    Value& inside = index.lanes() == 1 ? all_inside : each_inside;
    inside = builder_.And(inside, builder_.IsBelow(index, size));
  };
  for (auto [d, size] : llvm::enumerate(hlo::ShapeOf(op.getOperand()))) {
    const int64_t low = op.getEdgePaddingLow()[d];
    const int64_t interior = op.getInteriorPadding()[d];
    if (source[d].range().high < 0 || source[d].range().low >= size) return padding;
    if (low > 0 || op.getEdgePaddingHigh()[d] > 0 || interior > 0) require_below(source[d], size);
    require_below((at[d] - low) % (interior + 1), 1);
  }

  const auto read = [&]() -> Value {
    if (!all_inside && !each_inside) return Element(op.getOperand(), source);
    const Scope scope(*this);
    mask_ = builder_.And(mask_, each_inside);
    const Value element = Element(op.getOperand(), source);
    if (!each_inside) return builder_.SpreadAlike({element, padding})[0];
    const Values operands = builder_.SpreadAlike({each_inside, element, padding});
    return builder_.create<arith::SelectOp>(operands[0], operands[1], operands[2]);
  };
  if (!all_inside) return read();

  // The result's type is known only once the first branch is built.
  auto inside = std::make_unique<mlir::Block>();
  Value element;
  {
    const mlir::OpBuilder::InsertionGuard guard(builder_);
    builder_.setInsertionPointToStart(inside.get());
    element = read();
    builder_.create<mlir::scf::YieldOp>(element);
  }
  const Value outside = builder_.Spread(padding, CountLanes(element));
  auto branch = builder_.create<mlir::scf::IfOp>(element.getType(), all_inside,
                                                 /*addThenBlock=*/false, /*addElseBlock=*/true);
  branch.getThenRegion().push_back(inside.release());
  branch.getElseBodyBuilder().create<mlir::scf::YieldOp>(builder_.getLoc(), outside);
  return branch.getResult(0);
}

Value ElementEmitter::Compute(hlo::DynamicSliceOp op, Coordinates at) {
  for (auto [place, start, size, taken] : llvm::zip_equal(
           at, op.getStartIndices(), hlo::ShapeOf(op.getOperand()), op.getSliceSizes())) {
    place = place + Start(start, {}, size - taken);
  }
  return Element(op.getOperand(), at);
}

Value ElementEmitter::Compute(hlo::GatherOp op, const Coordinates& at) {
  const auto read_start = [&](const Coordinates& start_at, int64_t limit) {
    return Start(op.getStartIndices(), start_at, limit);
  };
  return Element(op.getOperand(), hlo::SliceMap(op).Locate(at, read_start));
}

Index ElementEmitter::EmitStart(Value starts, const Coordinates& at, int64_t limit) {
  const Scope scope(*this);
  return Start(starts, at, limit);
}

Index ElementEmitter::Start(Value starts, const Coordinates& at, int64_t limit) {
  const mlir::Type element = hlo::ElementTypeOf(starts);
  Value start = elementwise_.Convert(Element(starts, at), element, builder_.getI64Type());
  const auto constant = [&](int64_t value) {
    return builder_.Spread(builder_.Integer(value), CountLanes(start));
  };
  if (hlo::IsSignedInteger(element)) start = builder_.create<arith::MaxSIOp>(start, constant(0));
  return builder_.Variable(builder_.create<arith::MinUIOp>(start, constant(limit)), {0, limit});
}

}  // namespace graphcc::codegen
