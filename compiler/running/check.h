// `graphcc run --check`: compiled code against the interpreter.

#pragma once

#include <memory>
#include <optional>

#include "compiler/custom_ops/library.h"
#include "compiler/frontends/model.h"
#include "compiler/running/run.h"
#include "compiler/saved_module.h"

namespace graphcc {

struct Agreement {
  double largest_error = 0;
  double tolerance = 0;
};

struct CheckOptions {
  RunOptions run;
  std::shared_ptr<const custom_ops::Library> ops;
  std::optional<double> tolerance;
};

class Checker {
 public:
  // Keeps a copy of `model`, which must be prepared, for after the compiler has used it up.
  Checker(const Model& model, CheckOptions options);

  // Fails if the interpreter gives other outputs or another new state, and then reports the op
  // where they part.
  mlir::FailureOr<Agreement> Check(const Arrays& inputs, const Arrays& outputs) const;

 private:
  SavedModule module_;
  Signature signature_;
  Arrays state_;
  CheckOptions options_;
};

}  // namespace graphcc
