#pragma once

#include <memory>

#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"

namespace graphcc::codegen {

// A fusion in the making. Its operands become known only as its ops move in.
class FusionBody {
 public:
  mlir::Block* block() const { return block_.get(); }

  // Gives the argument that stands for `value`.
  mlir::Value AddInput(mlir::Value value) {
    inputs_.push_back(value);
    return block_->addArgument(value.getType(), value.getLoc());
  }

  // The fusion's results are what it yields, and then `scratch`.
  hlo::FusionOp Finish(mlir::Operation* before, mlir::Location loc, mlir::ValueRange yielded,
                       mlir::TypeRange scratch = {}) {
    llvm::SmallVector<mlir::Type> types(yielded.getTypes());
    llvm::append_range(types, scratch);
    mlir::OpBuilder builder(before);
    auto fusion = builder.create<hlo::FusionOp>(loc, types, inputs_);
    fusion.getComputation().push_back(block_.release());
    builder.setInsertionPointToEnd(fusion.getBody());
    builder.create<hlo::YieldOp>(loc, yielded);
    return fusion;
  }

 private:
  std::unique_ptr<mlir::Block> block_ = std::make_unique<mlir::Block>();
  llvm::SmallVector<mlir::Value> inputs_;
};

}  // namespace graphcc::codegen
