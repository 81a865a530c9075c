#include "hlo/transforms/gradient/sweep.h"

#include "hlo/transforms/gradient/rules.h"

namespace graphcc::hlo::gradient {

Sweep::Sweep(mlir::Operation* end, Activity activity) : b_(end), activity_(std::move(activity)) {
  for (const Rule& rule : AllRules()) rules_[rule.op] = &rule;
}

mlir::LogicalResult Sweep::Run(mlir::Block& block, Cotangents& cotangents) {
  const mlir::Location outer = b_.getLoc();
  // A copy, because the outermost block gains the backward ops.
  const auto ops = llvm::to_vector(llvm::make_pointer_range(block.without_terminator()));
  for (mlir::Operation* op : llvm::reverse(ops)) {
    if (failed(Visit(op, cotangents))) return mlir::failure();
  }
  b_.setLoc(outer);
  return mlir::success();
}

mlir::LogicalResult Sweep::Visit(mlir::Operation* op, Cotangents& cotangents) {
  b_.setLoc(op->getLoc());
  const bool is_masked = op->getNumResults() == 1 && cotangents.IsMasked(op->getResult(0));
  const Values incoming =
      llvm::map_to_vector(op->getResults(), [&](Value result) { return cotangents.Take(result); });
  if (llvm::all_of(incoming, std::logical_not<>())) return mlir::success();

  const Site site = {op, b_, *this, cotangents, incoming, is_masked};
  const Rule* rule = rules_.lookup(op->getName().getStringRef());
  if (rule != nullptr) return rule->apply(site);
  return site.Refuse(mlir::isa<BitcastConvertOp>(op) ? "it makes a float from bits that vary"
                                                     : "there is no rule for it");
}

Expr Site::Incoming(unsigned result) const {
  return Wrap(incoming[result] ? incoming[result] : b.ZerosLike(op->getResult(result)));
}

void Site::Give(Value operand, llvm::function_ref<Expr()> term, bool is_masked) const {
  if (!Wants(operand)) return;
  Expr x = term();
  if (!IsComplex(ElementTypeOf(operand))) x = Real(x);
  const int64_t rank = RankOf(x.value());
  if (RankOf(operand) == 0 && rank > 0) x = Reshape(Sum(x, Sequence(0, rank)), {});
  cotangents.Add(operand, Cast(x, ElementTypeOf(operand)).value(), is_masked);
}

mlir::LogicalResult Site::Refuse(const llvm::Twine& reason, llvm::StringRef advice) const {
  mlir::InFlightDiagnostic error = mlir::emitError(op->getLoc());
  if (const auto node = op->getLoc()->findInstanceOf<mlir::NameLoc>()) {
    error << "node '" << node.getName().getValue() << "': ";
  }
  error << "cannot differentiate " << op->getName().getStringRef();
  if (auto call = mlir::dyn_cast<CustomCallOp>(op)) error << " @" << call.getCallTargetName();
  error << ": " << reason;
  error.attachNote() << advice;
  return error;
}

}  // namespace graphcc::hlo::gradient
