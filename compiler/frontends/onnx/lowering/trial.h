// A branch or a loop body becomes a region if its shapes are the same on every path. Otherwise the
// path must be known at compile time. Only lowering it tells which, so that is done on trial.

#pragma once

#include <cstdint>
#include <string>

#include "compiler/frontends/onnx/lowering/site.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::onnx {

class Trial {
 public:
  // Runs `build` in a new block, and keeps its errors from the user. It may add arguments.
  Trial(const Site& site, mlir::TypeRange argument_types,
        llvm::function_ref<Lowered(mlir::Block&)> build);
  ~Trial();
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  // The first error, or empty.
  const std::string& obstacle() const { return obstacle_; }

  // These two need a trial without an obstacle.
  mlir::TypeRange result_types() const;
  void MoveInto(mlir::Region& region) { region.takeBody(holder_->getRegion(0)); }

 private:
  mlir::Operation* holder_;
  std::string obstacle_;
};

// A flag or a count, as a scalar of type `element`.
mlir::FailureOr<mlir::Value> AsScalar(const Site& site, mlir::Value value, mlir::Type element,
                                      llvm::StringRef name);

// The value of a scalar that decides a path, which `obstacle` keeps from being left to run time.
mlir::FailureOr<int64_t> KnownPath(const Site& site, mlir::Value scalar, llvm::StringRef name,
                                   llvm::StringRef obstacle);

}  // namespace graphcc::onnx
