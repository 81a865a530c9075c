// A small file can ask for endless work, through functions and unrolled loops.

#pragma once

#include <cstdint>

#include "mlir/IR/Builders.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc::lowering {

// Of functions and subgraphs within each other.
inline constexpr int kMaxCallDepth = 100;

// As a builder's listener it also counts ops, since one node may lower to many.
class ExpansionBudget : public mlir::OpBuilder::Listener {
 public:
  explicit ExpansionBudget(int64_t max_nodes) : max_nodes_(max_nodes) {}

  // Call this before lowering the `nodes` of a function or a subgraph.
  mlir::LogicalResult Spend(int64_t nodes, mlir::Location location) {
    nodes_ += nodes;
    if (nodes_ <= max_nodes_ && ops_ <= kMaxOps) return mlir::success();
    return mlir::emitError(location) << "functions and unrolled loops expand to more than "
                                     << max_nodes_ << " nodes or " << kMaxOps << " ops";
  }

  void notifyOperationInserted(mlir::Operation* /*op*/,
                               mlir::OpBuilder::InsertPoint /*previous*/) override {
    ++ops_;
  }

 private:
  static constexpr int64_t kMaxOps = 1'000'000;

  const int64_t max_nodes_;
  int64_t nodes_ = 0;
  int64_t ops_ = 0;
};

}  // namespace graphcc::lowering
