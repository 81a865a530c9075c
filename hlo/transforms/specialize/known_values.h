// Works out, on demand, the small integer tensors that a model computes from its shapes.

#pragma once

#include <cstdint>
#include <optional>

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/transforms/specialize/specialize_shapes.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/SymbolTable.h"

namespace graphcc::hlo::specialize {

// Each op that is evaluated hands its users to a constant, so none is evaluated twice. It is not
// erased. Only values whose shapes are already static may be asked for.
class KnownValues {
 public:
  explicit KnownValues(InputSource inputs) : inputs_(inputs) {}

  // The elements of an operand, if they are few and follow from constants alone.
  std::optional<Dims> Find(mlir::OpOperand& operand);

  // The elements of an operand that its op cannot do without. Binds the inputs that it depends on.
  mlir::FailureOr<Dims> Require(mlir::OpOperand& operand);

  // The same for a frontend, whose op is not built yet. The elements may be of any type. `needs`
  // begins a message with the name of the op and of its operand.
  using NeedsFn = llvm::function_ref<mlir::InFlightDiagnostic()>;
  std::optional<Literal> Find(mlir::Value value, mlir::OpBuilder& builder);
  mlir::FailureOr<Literal> Require(mlir::Value value, mlir::OpBuilder& builder, NeedsFn needs);

 private:
  mlir::LogicalResult FoldOrExplain(mlir::OpOperand& operand, NeedsFn needs);
  // Leaves `root` reading a constant, or else gives the value that stands in the way.
  mlir::Value Fold(mlir::OpOperand& root, bool is_required);
  bool BindInput(mlir::BlockArgument argument, mlir::Operation* user);
  bool Evaluate(mlir::Operation* op, double budget);

  InputSource inputs_;
  mlir::SymbolTableCollection symbols_;
  llvm::DenseSet<mlir::Operation*> not_found_;
};

}  // namespace graphcc::hlo::specialize
