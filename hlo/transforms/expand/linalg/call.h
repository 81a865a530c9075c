// A custom call to a linear algebra routine, seen as batches of matrices and a set of options.

#pragma once

#include <cstdint>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/expr/expand_each.h"
#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/expand/linalg/elimination.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace graphcc::hlo::linalg {

class Call;

// A bare number stands for a result whose contents the routine leaves undefined.
using Results = llvm::SmallVector<Expr>;

struct Routine {
  // A `?` stands for each of `precisions`, LAPACK's letters for the element type.
  llvm::StringRef target;
  llvm::StringRef precisions;
  // What each holds per batch element: a `m`atrix, a `v`ector, a vector of `i`32, or a `s`calar.
  llvm::StringRef operands;
  llvm::StringRef results;
  Results (*expand)(Call&);
};

// Only the first fault of a call is reported. After one, what a routine returns is ignored.
class Call {
 public:
  static Expansion Expand(HloBuilder& b, CustomCallOp op, const Routine& routine,
                          Blocking blocking);

  Blocking blocking() const { return blocking_; }

  // A vector is a row.
  Expr operator[](int operand) const { return operands_[operand]; }
  mlir::RankedTensorType ResultType(int result) { return TensorTypeOf(op_.getResult(result)); }

  bool HasOption(llvm::StringRef name) const { return options_ && options_.contains(name); }
  bool Flag(llvm::StringRef name);
  // An option that LAPACK codes as one of the `allowed` characters.
  char Letter(llvm::StringRef name, llvm::StringRef allowed);

  // Reports, with the operands' types, that the call needs `what`, unless `holds`.
  bool Require(bool holds, const llvm::Twine& what);

 private:
  Call(HloBuilder& b, CustomCallOp op, Blocking blocking);

  void ReadOperands(const Routine& routine);
  HloBuilder::Values ShapeResults(const Results& results, llvm::StringRef kinds);

  HloBuilder& b_;
  CustomCallOp op_;
  Blocking blocking_;
  mlir::DictionaryAttr options_;
  Dims batch_;
  llvm::SmallVector<Expr> operands_;
  bool failed_ = false;
};

}  // namespace graphcc::hlo::linalg
