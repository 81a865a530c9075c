#include "compiler/frontends/onnx/lowering/trial.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::onnx {

Trial::Trial(const Site& site, mlir::TypeRange argument_types,
             llvm::function_ref<Lowered(mlir::Block&)> build) {
  hlo::HloBuilder& b = site.b;
  // Until the real op can be made, the block needs a place from which it sees the outer values.
  mlir::OperationState state(b.getLoc(), mlir::UnrealizedConversionCastOp::getOperationName());
  state.addRegion();
  holder_ = b.mlir::OpBuilder::create(state);

  const mlir::ScopedDiagnosticHandler quiet(b.getContext(), [&](mlir::Diagnostic& error) {
    if (obstacle_.empty()) obstacle_ = error.str();
  });
  b.BuildRegion(holder_->getRegion(0), argument_types, [&](mlir::ValueRange /*arguments*/) {
    Values results = build(*b.getInsertionBlock()).value_or(Values());
    if (!llvm::all_of(mlir::ValueRange(results).getTypes(),
                      llvm::IsaPred<mlir::RankedTensorType>)) {
      b.emitError("it passes on a sequence or an empty optional");
    }
    return results;
  });
}

// The importer remembers which ops it could not fold, so they must outlive it. They are put aside,
// and go with the other unused ops.
Trial::~Trial() {
  holder_->dropAllReferences();
  mlir::Block& entry = holder_->getParentOfType<mlir::func::FuncOp>().front();
  holder_->moveBefore(&entry, entry.begin());
}

mlir::TypeRange Trial::result_types() const {
  return holder_->getRegion(0).front().getTerminator()->getOperandTypes();
}

mlir::FailureOr<mlir::Value> AsScalar(const Site& site, mlir::Value value, mlir::Type element,
                                      llvm::StringRef name) {
  const auto type = mlir::dyn_cast<mlir::RankedTensorType>(value.getType());
  if (type && type.getElementType() == element && type.getNumElements() == 1) {
    return site.b.Reshape(value, {});
  }
  return site.Error() << "needs one " << element << " for '" << name << "', but has "
                      << hlo::FormatType(value.getType());
}

mlir::FailureOr<int64_t> KnownPath(const Site& site, mlir::Value scalar, llvm::StringRef name,
                                   llvm::StringRef obstacle) {
  Site asking = site;
  asking.inputs = {scalar};
  asking.input_names = {name};
  if (!obstacle.empty()) {
    asking.description +=
        " cannot choose its path at run time, because " + obstacle.str() + ". So it";
  }
  return asking.KnownInt(0);
}

}  // namespace graphcc::onnx
