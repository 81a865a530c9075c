// The targets that graphcc generates code for.

#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

namespace graphcc::codegen {

struct TargetRow {
  llvm::StringLiteral triple;
  void (*initialize)();  // LLVM's back end.
  llvm::StringLiteral baseline_cpu;
  llvm::StringLiteral example_cpus;
  llvm::StringLiteral features = "";  // Changes to those of any processor.
};

// Null if no row takes the same code as `triple`. The vendor and the C library may differ.
const TargetRow* FindTarget(const llvm::Triple& triple);

// For people to read.
std::string ListTargets();

// Whether a Cortex-M's code may use a floating-point unit, which every such core may lack.
inline bool UsesFpu(const llvm::Triple& triple) {
  return triple.getEnvironment() == llvm::Triple::EABIHF;
}

}  // namespace graphcc::codegen
