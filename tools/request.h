// The flags, checked against each other and put into the compiler's terms.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/bindings.h"
#include "compiler/compile.h"
#include "compiler/diagnostics.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"
#include "tools/arguments.h"
#include "tools/model_arguments.h"

namespace graphcc {

namespace custom_ops {
class Library;
}  // namespace custom_ops

struct DimensionSizes {
  std::string name;
  std::vector<int64_t> sizes;
};

struct Request {
  llvm::SmallVector<llvm::TargetMachine*> Machines() const;

  Arguments arguments;
  std::vector<ModelArgument> models;
  std::vector<DimensionSizes> dimensions;
  Bindings bindings;  // Of all the models, and without `dimensions`.
  CompileOptions options;
  std::vector<std::unique_ptr<llvm::TargetMachine>> machines;
  std::shared_ptr<const custom_ops::Library> ops;  // Not set by MakeRequest.
  std::string header_path;                         // Empty where no header is written.
  llvm::raw_ostream* errors = &llvm::errs();
  DiagnosticListener listener;
};

// Its errors are those of usage. It reads no model.
llvm::Expected<Request> MakeRequest(const Arguments& arguments);

llvm::Error CheckNoneIsOverwritten(llvm::ArrayRef<std::string> inputs,
                                   llvm::ArrayRef<std::string> outputs);

}  // namespace graphcc
