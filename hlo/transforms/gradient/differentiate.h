#pragma once

#include <optional>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::hlo {

// Arguments and results are those of @main, by position, and hold floats.
struct GradientRequest {
  struct Seed {
    unsigned result = 0;
    std::optional<unsigned> cotangent;  // An argument of the result's type. Ones, if absent.
  };

  std::vector<Seed> seeds;
  std::vector<unsigned> arguments;
  unsigned first_new_result = 0;
};

// Inserts a result for each of the arguments: its gradient of the sum of the seeds' results, each
// weighted by its cotangent. Shapes must be static. No gradient marker is left.
mlir::LogicalResult Differentiate(mlir::ModuleOp module, const GradientRequest& request);

// The names in the table of rules. Other ops are first rewritten as these.
std::vector<llvm::StringRef> OpsWithGradientRules();

}  // namespace graphcc::hlo
