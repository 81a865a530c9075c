// Calls, control flow, tuples and tokens.

#include "compiler/frontends/xla/lowering/table.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"

namespace graphcc::xla {
namespace {

Lowered LowerTupleElement(const Site& s) {
  const Operand& tuple = *s.operands[0];
  const int64_t index = s.op.tuple_index();
  if (tuple.shape->element_type() != kTuple) return s.Error() << "takes a tuple";
  if (index < 0 || index >= tuple.shape->tuple_shapes_size()) {
    return s.Error() << "takes element " << index << " of a tuple of "
                     << tuple.shape->tuple_shapes_size();
  }
  return Values(tuple.leaves.begin() + tuple.element_starts[index],
                tuple.leaves.begin() + tuple.element_starts[index + 1]);
}

Lowered Forward(const Site& s) { return s.inputs; }

Lowered FirstOperand(const Site& s) { return s.operands[0]->leaves; }

Lowered LowerCall(const Site& s) { return s.Call(s.callees[0], s.inputs); }

// XLA lists the body first.
Lowered LowerWhile(const Site& s) {
  return Values(
      s.Create(hlo::WhileOp::getOperationName(), s.inputs, {}, {s.callees[1], s.callees[0]})
          ->getResults());
}

// The operands are a selector, then an argument for each branch. True selects the first branch.
Lowered LowerConditional(const Site& s) {
  if (s.callees.empty() || s.operands.size() != s.callees.size() + 1 ||
      s.operands[0]->leaves.size() != 1) {
    return s.Error() << "must have a selector, and one operand for each of its " << s.callees.size()
                     << " branches";
  }
  mlir::Value index = s.operands[0]->leaves[0];
  if (hlo::IsTensorOf(index.getType(), hlo::IsBoolean)) {
    if (s.callees.size() != 2) return s.Error() << "must have two branches for a predicate";
    index = s.b.Convert(s.b.Not(index), s.b.getI32Type());
  }
  auto op = s.b.create<hlo::CaseOp>(s.types, index, s.callees.size());
  for (const auto [i, branch] : llvm::enumerate(op.getBranches())) {
    const mlir::OpBuilder::InsertionGuard guard(s.b);
    s.b.createBlock(&branch);
    const Lowered results = s.Call(s.callees[i], s.operands[i + 1]->leaves);
    if (failed(results)) return mlir::failure();
    s.b.create<hlo::ReturnOp>(*results);
  }
  return Values(op.getResults());
}

// Opcode, lowering, operands, computations, and whether it takes tuples.
constexpr Lowering kRows[] = {
    {"add-dependency", FirstOperand, 2, 0, true},
    {"after-all", Direct<hlo::AfterAllOp>, kAny, 0, true},
    {"call", LowerCall, kAny, 1, true},
    {"conditional", LowerConditional, kAny, kAny, true},
    {"copy", Forward, 1, 0, true},
    {"custom-call", LowerCustomCall, kAny, kAny, true},
    {"domain", Forward, 1, 0, true},
    {"fusion", LowerCall, kAny, 1, true},
    {"get-tuple-element", LowerTupleElement, 1, 0, true},
    {"opt-barrier", Direct<hlo::OptimizationBarrierOp>, 1, 0, true},
    {"tuple", Forward, kAny, 0, true},
    {"while", LowerWhile, 1, 2, true},
};

}  // namespace

llvm::ArrayRef<Lowering> ControlLowerings() { return kRows; }

}  // namespace graphcc::xla
