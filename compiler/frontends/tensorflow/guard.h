// TensorFlow 1 has no branches: a Switch marks one of its outputs dead, and that spreads until a
// Merge. Here both sides are computed, each value has a guard that says when it is alive, and a
// Merge selects. No op can trap, so only writes and loops need to heed their guards.

#pragma once

#include <utility>

#include "hlo/builder/builder.h"
#include "llvm/ADT/SmallVector.h"

namespace graphcc::tf {

// A conjunction of scalar predicates and their negations. With none, it always holds.
class Guard {
 public:
  static Guard Never();
  static Guard When(mlir::Value predicate, bool value);

  bool is_never() const { return is_never_; }
  bool is_always() const { return !is_never_ && terms_.empty(); }

  Guard And(const Guard& other) const;
  Guard Or(hlo::HloBuilder& b, const Guard& other) const;

  mlir::Value Build(hlo::HloBuilder& b) const;

 private:
  using Term = std::pair<mlir::Value, bool>;

  bool Has(const Term& term) const { return llvm::is_contained(terms_, term); }

  bool is_never_ = false;
  llvm::SmallVector<Term, 1> terms_;
};

}  // namespace graphcc::tf
