#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hlo/literal/literal.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc::random_graphs {

// Marks an op whose result may differ from the interpreter's in the last bits. Its user rounds the
// difference away.
inline constexpr llvm::StringLiteral kApproximateAttribute = "test.approximate";

// A module of one function, and the inputs to run it on.
struct Graph {
  mlir::func::FuncOp Main() const { return *module.get().getOps<mlir::func::FuncOp>().begin(); }
  Graph Clone() const { return {module.get().clone(), inputs, unroll}; }

  // Drops unused ops, and gives the function the type that its body has.
  void Tidy();

  // The module, and the smaller inputs as comments.
  void Print(llvm::raw_ostream& stream) const;

  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::vector<hlo::Literal> inputs;
  bool unroll = true;  // As in CompileOptions.
};

void Donate(mlir::func::FuncOp main, int64_t input, int64_t result);

}  // namespace graphcc::random_graphs
