#pragma once

#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/tensorflow/endpoints.h"
#include "compiler/frontends/tensorflow/program.h"
#include "compiler/frontends/tensorflow/variables.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// A surveyed program, with what stands for each of its arguments and results.
struct Cut {
  Program program;
  std::vector<Endpoint> feeds;
  std::vector<Endpoint> fetches;
  std::vector<Variable> variables;
};

// Declares the model's signature, and defers its body.
llvm::Expected<Model> MakeModel(Cut cut, mlir::Location file);

}  // namespace graphcc::tf
