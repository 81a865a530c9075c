// What an object that was compiled for profiling counts.

#pragma once

#include <cstdint>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Location.h"

namespace graphcc::codegen {

// One place in the program that calls a kernel or makes a copy.
struct ProfiledStep {
  std::string kernel;       // The function's name. Identical steps have the same.
  std::string description;  // The main op and its shapes.
  mlir::Location origin;
  double flops;
  double bytes;
};

struct StepCounter {
  uint64_t ticks;  // Of the processor's cycle counter.
  uint64_t calls;
};

// An array of StepCounter. The first holds the tick at which the last step ended, and then comes
// one for each step.
inline constexpr llvm::StringLiteral kCountersName = "graphcc.counters";

}  // namespace graphcc::codegen
