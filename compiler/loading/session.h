#pragma once

#include <memory>
#include <string>

#include "compiler/diagnostics.h"
#include "compiler/frontends/extensions.h"
#include "compiler/frontends/model.h"
#include "compiler/loading/bindings.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/MLIRContext.h"

namespace graphcc {

// The work on one model. It must outlive the model and all values made from it, and it prints
// their diagnostics to `errors`.
class Session {
 public:
  Session(std::string model_path, llvm::raw_ostream& errors, DiagnosticListener listener = nullptr);

  mlir::MLIRContext& context() { return context_; }

  mlir::FailureOr<Model> LoadModel(const Bindings& bindings);

  // The two halves of that. The first heeds only the bindings that choose what to read.
  mlir::FailureOr<Model> Import(const Bindings& bindings, std::shared_ptr<const CustomOps> ops);
  mlir::LogicalResult Bind(Model& model, const Bindings& bindings);

 private:
  std::string model_path_;
  mlir::MLIRContext context_;
  DiagnosticPrinter printer_;
};

}  // namespace graphcc
