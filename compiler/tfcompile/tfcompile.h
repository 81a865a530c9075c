// From a TensorFlow model to the files that tfcompile and aot_compile_cpu write.

#pragma once

#include <string>

#include "compiler/compile.h"
#include "compiler/frontends/model.h"
#include "compiler/tfcompile/class_header.h"
#include "compiler/tfcompile/cpp_class.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::tfcompile {

// A file whose path is empty is not written.
struct Paths {
  // aot_compile_cpu's.
  static Paths WithPrefix(const std::string& prefix);

  std::string header;
  std::string object;
  // Build rules expect these three, but the object holds everything, and so they hold nothing.
  std::string metadata_object;
  std::string constants_object;
  std::string session_module;
  std::string prefix;  // Of the files for Make.
};

struct Job {
  ClassOptions cpp_class;
  Naming naming = Naming::kAsInConfig;
  Paths paths;
  CompileOptions options;
};

mlir::LogicalResult CompileToClass(Model model, llvm::TargetMachine& machine, const Job& job);

}  // namespace graphcc::tfcompile
