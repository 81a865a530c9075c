// How errors reach the user. Everything in the compiler reports through MLIR's diagnostics.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/MLIRContext.h"

namespace graphcc {

// Where diagnostics go, besides being printed. It may be null.
using DiagnosticListener = std::function<void(mlir::Diagnostic&)>;

// Prints the diagnostics of `context` while it lives:
//
//   model.mlir:7:10: error: 'stablehlo.add' op ...
//       %3 = stablehlo.add %1, %2 : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
//     note: made by jit(predict)/add at train.py:41:11
class DiagnosticPrinter {
 public:
  DiagnosticPrinter(mlir::MLIRContext& context, std::string model_path, llvm::raw_ostream& stream,
                    DiagnosticListener listener);

 private:
  void Print(mlir::Diagnostic& diagnostic);
  void PrintSourceLine(mlir::FileLineColLoc position);
  void PrintOrigin(mlir::Location location, llvm::StringRef message);

  // The first place in `location` that is, or is not, in the model file.
  mlir::FileLineColLoc FindPosition(mlir::Location location, bool in_model) const;

  std::string model_path_;
  llvm::raw_ostream& stream_;
  DiagnosticListener listener_;
  std::unique_ptr<llvm::MemoryBuffer> source_;  // Read when it is first quoted.
  mlir::ScopedDiagnosticHandler handler_;
};

// Starts an error that is not about a place in the model.
mlir::InFlightDiagnostic EmitError(mlir::MLIRContext& context);

// These two turn LLVM's errors into diagnostics.
mlir::LogicalResult Reported(mlir::MLIRContext& context, llvm::Error error);

template <typename T>
mlir::FailureOr<T> Reported(mlir::MLIRContext& context, llvm::Expected<T> value) {
  if (!value) return Reported(context, value.takeError());
  return std::move(*value);
}

}  // namespace graphcc
