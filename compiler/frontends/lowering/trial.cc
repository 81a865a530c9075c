#include "compiler/frontends/lowering/trial.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::lowering {

Trial::Trial(hlo::HloBuilder& b, mlir::TypeRange argument_types,
             llvm::function_ref<Lowered(mlir::Block&)> build) {
  // Until the real op can be made, the block needs a place from which it sees the outer values.
  mlir::OperationState state(b.getLoc(), mlir::UnrealizedConversionCastOp::getOperationName());
  state.addRegion();
  holder_ = b.mlir::OpBuilder::create(state);

  const mlir::ScopedDiagnosticHandler quiet(b.getContext(), [&](mlir::Diagnostic& error) {
    if (obstacle_.empty() && error.getSeverity() == mlir::DiagnosticSeverity::Error) {
      obstacle_ = error.str();
    }
  });
  b.BuildRegion(holder_->getRegion(0), argument_types, [&](mlir::ValueRange /*arguments*/) {
    return build(*b.getInsertionBlock()).value_or(Values());
  });
}

// The evaluator remembers which ops it could not fold, so they must outlive it. They are put aside,
// and go with the other unused ops.
Trial::~Trial() {
  holder_->dropAllReferences();
  mlir::Block& entry = holder_->getParentOfType<mlir::func::FuncOp>().front();
  holder_->moveBefore(&entry, entry.begin());
}

mlir::InFlightDiagnostic TooManySteps(const Site& site, llvm::StringRef obstacle) {
  return site.Error() << "takes more than " << kMaxUnrolledSteps
                      << " steps, and must be unrolled because " << obstacle;
}

}  // namespace graphcc::lowering
