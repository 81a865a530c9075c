#include "compiler/loading/session.h"

#include <utility>

#include "compiler/dialects.h"
#include "compiler/frontends/import.h"

namespace graphcc {

Session::Session(std::string model_path, llvm::raw_ostream& errors, DiagnosticListener listener)
    : model_path_(std::move(model_path)),
      context_(ModelDialects(), mlir::MLIRContext::Threading::DISABLED),
      printer_(context_, model_path_, errors, std::move(listener)) {
  context_.loadAllAvailableDialects();
}

mlir::FailureOr<Model> Session::LoadModel(const Bindings& bindings) {
  mlir::FailureOr<Model> model = Import(bindings, /*ops=*/nullptr);
  if (failed(model) || failed(Bind(*model, bindings))) return mlir::failure();
  return model;
}

mlir::FailureOr<Model> Session::Import(const Bindings& bindings,
                                       std::shared_ptr<const CustomOps> ops) {
  return ImportModel(model_path_, bindings.platform, bindings.tensorflow,
                     {.ops = std::move(ops), .marks_gradients = !bindings.gradients.inputs.empty()},
                     context_);
}

mlir::LogicalResult Session::Bind(Model& model, const Bindings& bindings) {
  if (failed(ApplyBindings(model, bindings))) return mlir::failure();
  context_.appendDialectRegistry(HloDialects());
  context_.loadAllAvailableDialects();
  return mlir::success();
}

}  // namespace graphcc
