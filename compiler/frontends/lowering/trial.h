// A branch or a loop body becomes a region if its shapes are the same on every path. Otherwise the
// path must be known at compile time. Only lowering it tells which, so that is done on trial.

#pragma once

#include <string>

#include "compiler/frontends/lowering/site.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::lowering {

class Trial {
 public:
  // Runs `build` in a new block, and keeps its errors from the user. It may add arguments.
  Trial(hlo::HloBuilder& b, mlir::TypeRange argument_types,
        llvm::function_ref<Lowered(mlir::Block&)> build);
  ~Trial();
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  // The first error, or empty.
  const std::string& obstacle() const { return obstacle_; }

  // The rest needs a trial without an obstacle.
  mlir::Operation* terminator() const { return holder_->getRegion(0).front().getTerminator(); }
  mlir::ValueRange results() const { return terminator()->getOperands(); }
  mlir::TypeRange result_types() const { return terminator()->getOperandTypes(); }
  void MoveInto(mlir::Region& region) { region.takeBody(holder_->getRegion(0)); }

 private:
  mlir::Operation* holder_;
  std::string obstacle_;
};

// A loop that fails its trial is unrolled, up to this length.
inline constexpr int64_t kMaxUnrolledSteps = 4096;

// The error for one that is longer.
mlir::InFlightDiagnostic TooManySteps(const Site& site, llvm::StringRef obstacle);

}  // namespace graphcc::lowering
