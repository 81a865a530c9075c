#include "compiler/session.h"

#include <utility>

#include "compiler/dialects.h"
#include "compiler/frontends/import.h"

namespace graphcc {

Session::Session(std::string model_path, llvm::raw_ostream& errors)
    : model_path_(std::move(model_path)),
      context_(ModelDialects(), mlir::MLIRContext::Threading::DISABLED),
      printer_(context_, model_path_, errors) {
  context_.loadAllAvailableDialects();
}

mlir::FailureOr<Model> Session::LoadModel(const Bindings& bindings,
                                          std::shared_ptr<const CustomOps> ops) {
  mlir::FailureOr<Model> model = ImportModel(
      model_path_, bindings.platform, bindings.tensorflow,
      {.ops = std::move(ops), .marks_gradients = !bindings.gradients.inputs.empty()}, context_);
  if (failed(model) || failed(ApplyBindings(*model, bindings))) return mlir::failure();
  context_.appendDialectRegistry(HloDialects());
  context_.loadAllAvailableDialects();
  return model;
}

}  // namespace graphcc
