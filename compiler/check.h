// `graphcc run --check`: compiled code against the interpreter.

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/saved_module.h"
#include "hlo/literal/literal.h"

namespace graphcc {

struct Agreement {
  double largest_error = 0;
  double tolerance = 0;
};

class Checker {
 public:
  using Arrays = std::vector<hlo::Literal>;
  using Runner = std::function<mlir::FailureOr<Arrays>(Model, const Arrays& inputs)>;

  struct Options {
    Runner compiled;
    Runner interpreted;
    std::optional<double> tolerance;
    bool allow_tf32 = false;
  };

  // Keeps a copy of `model`, which must be specialised, for after the compiler has used it up.
  Checker(const Model& model, Options options);

  // Fails if the interpreter gives other outputs, and then reports the op where they part.
  mlir::FailureOr<Agreement> Check(const Arrays& inputs, const Arrays& outputs) const;

 private:
  SavedModule module_;
  Signature signature_;
  Arrays state_;
  Options options_;
};

}  // namespace graphcc
