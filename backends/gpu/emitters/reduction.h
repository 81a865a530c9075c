// The ways in which threads can compute results of a reduce, and apply the ops that follow it.

#pragma once

#include <cstdint>

#include "backends/common/kernel/reducer.h"
#include "backends/common/kernel/rows.h"
#include "backends/gpu/emitters/kernel.h"
#include "backends/gpu/emitters/team.h"

namespace graphcc::gpu {

class Reduction : public codegen::Reducer {
 public:
  Reduction(Kernel& kernel, hlo::ReduceOp op) : Reducer(kernel, op), kernel_(kernel) {}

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
  // Adds the initial value to a total of all the terms, and stores what follows.
  void Finish(const hlo::Index& offset, mlir::ValueRange totals);

 private:
  using Term = llvm::function_ref<codegen::Values(const hlo::Index&)>;

  std::vector<hlo::Access> AcrossResults(const hlo::Coordinates& at, hlo::Unknowns& unknowns) const;
  codegen::Values TermAt(const hlo::Index& offset, const hlo::Index& position);
  codegen::Values Accumulate(int64_t count, codegen::Values partial, Term term);
  codegen::Values PartialInOrder(const Team& team, const hlo::Index& offset);

  Kernel& kernel_;
};

}  // namespace graphcc::gpu
