// The ways in which threads can compute results of a reduce, and apply the ops that follow it.

#pragma once

#include <cstdint>

#include "backends/common/kernel/rows.h"
#include "backends/gpu/emitters/kernel.h"
#include "backends/gpu/emitters/team.h"

namespace graphcc::gpu {

class Reduction {
 public:
  Reduction(Kernel& kernel, hlo::ReduceOp op);

  llvm::ArrayRef<int64_t> result_shape() const { return result_shape_; }
  int64_t terms() const { return terms_; }
  bool commutes() const { return !identities_.empty(); }

  // Whether the terms of one result are closer in memory than neighbouring results are.
  bool RunsAlongTerms() const;
  // How many terms, or how many results, one vector can hold.
  int64_t TermLanes() const;
  int64_t ResultLanes() const;

  // One thread computes the results at `offset`, which may be a vector's.
  void ByThread(const hlo::Index& offset);
  // A team computes one result. If the reducer does not commute, there is a term for each member.
  void ByTeam(const Team& team, const hlo::Index& offset);

  // For a reducer that commutes: the total of the terms `first`, `first + stride`, and so on.
  codegen::Values Partial(const hlo::Index& offset, const hlo::Index& first, int64_t stride,
                          int64_t term_lanes);
  codegen::Values Combine(mlir::ValueRange left, mlir::ValueRange right);
  // Adds the initial value to a total of all the terms, and stores what follows.
  void Finish(const hlo::Index& offset, mlir::ValueRange totals);

 private:
  using Term = llvm::function_ref<codegen::Values(const hlo::Index&)>;

  std::vector<hlo::Access> AlongTerms(const hlo::Coordinates& reduced,
                                      hlo::Unknowns& unknowns) const;
  std::vector<hlo::Access> AcrossResults(const hlo::Coordinates& at, hlo::Unknowns& unknowns) const;
  codegen::Values TermAt(const hlo::Index& offset, const hlo::Index& position);
  codegen::Values Accumulate(int64_t count, codegen::Values partial, Term term);
  codegen::Values PartialInOrder(const Team& team, const hlo::Index& offset);
  codegen::Values Spread(mlir::ValueRange values, int64_t lanes);
  void Store(const hlo::Index& offset, mlir::ValueRange totals);

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  mutable hlo::ReduceOp op_;
  const llvm::ArrayRef<int64_t> result_shape_;
  const llvm::SmallVector<int64_t> reduced_shape_;
  const int64_t terms_;
  const llvm::SmallVector<mlir::Attribute> identities_;
};

}  // namespace graphcc::gpu
