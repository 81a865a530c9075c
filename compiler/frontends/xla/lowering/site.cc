#include "compiler/frontends/xla/lowering/site.h"

#include <string>

#include "hlo/ir/types.h"

namespace graphcc::xla {

mlir::InFlightDiagnostic EmitError(mlir::Location location, const Instruction& instruction) {
  return mlir::emitError(location)
         << "instruction '" << instruction.name() << "' (" << instruction.opcode() << ") ";
}

mlir::Operation* Site::Create(llvm::StringRef name, mlir::ValueRange arguments,
                              Attributes attributes,
                              llvm::ArrayRef<mlir::func::FuncOp> regions) const {
  mlir::OperationState state(b.getLoc(), name, arguments, types, attributes);
  for (mlir::func::FuncOp callee : regions) {
    b.BuildRegion(*state.addRegion(), callee.getArgumentTypes(), [&](mlir::ValueRange parameters) {
      return Values(b.create<mlir::func::CallOp>(callee, parameters).getResults());
    });
  }
  return static_cast<mlir::OpBuilder&>(b).create(state);
}

Lowered Site::Call(mlir::func::FuncOp callee, mlir::ValueRange arguments) const {
  if (!llvm::equal(callee.getArgumentTypes(), arguments.getTypes())) {
    return Error() << "passes " << hlo::FormatTypes(arguments.getTypes()) << " to '"
                   << callee.getName() << "', which takes "
                   << hlo::FormatTypes(callee.getArgumentTypes());
  }
  return Values(b.create<mlir::func::CallOp>(callee, arguments).getResults());
}

mlir::FailureOr<mlir::RankedTensorType> Site::ArrayType() const {
  if (op.shape().element_type() == kTuple || op.shape().element_type() == kToken) {
    return Error() << "must have the shape of an array";
  }
  return mlir::cast<mlir::RankedTensorType>(types.front());
}

mlir::FailureOr<int64_t> Site::OnlyDimension() const {
  if (op.dimensions_size() == 1) return op.dimensions(0);
  return Error() << "must name one dimension, but names " << op.dimensions_size();
}

}  // namespace graphcc::xla
