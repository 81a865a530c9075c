#include "compiler/frontends/tensorflow/guard.h"

namespace graphcc::tf {

Guard Guard::Never() {
  Guard guard;
  guard.is_never_ = true;
  return guard;
}

Guard Guard::When(mlir::Value predicate, bool value) {
  Guard guard;
  guard.terms_.emplace_back(predicate, value);
  return guard;
}

Guard Guard::And(const Guard& other) const {
  if (is_never_ || other.is_never_) return Never();
  Guard both = *this;
  for (const Term& term : other.terms_) {
    if (Has({term.first, !term.second})) return Never();
    if (!Has(term)) both.terms_.push_back(term);
  }
  return both;
}

Guard Guard::Or(hlo::HloBuilder& b, const Guard& other) const {
  if (is_never_) return other;
  if (other.is_never_) return *this;
  Guard common;
  Guard mine;
  Guard theirs;
  for (const Term& term : terms_) (other.Has(term) ? common : mine).terms_.push_back(term);
  llvm::copy_if(other.terms_, std::back_inserter(theirs.terms_),
                [&](const Term& term) { return !Has(term); });
  const bool are_opposite =
      mine.terms_.size() == 1 && theirs.terms_.size() == 1 && mine.And(theirs).is_never();
  if (mine.is_always() || theirs.is_always() || are_opposite) return common;
  return common.And(When(b.Or(mine.Build(b), theirs.Build(b)), true));
}

mlir::Value Guard::Build(hlo::HloBuilder& b) const {
  mlir::Value all;
  for (const auto& [predicate, value] : terms_) {
    const mlir::Value holds = value ? predicate : b.Not(predicate);
    all = all ? b.And(all, holds) : holds;
  }
  return all ? all : b.Scalar(b.getI1Type(), is_never_ ? 0 : 1);
}

}  // namespace graphcc::tf
