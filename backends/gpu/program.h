// What the GPU backend makes of a model: kernels, and the order in which the host launches them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "backends/common/places.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc::gpu {

// A kernel's parameters are pointers, and then an i32: its phase. Grids and blocks have one
// dimension, and all shared memory is dynamic.
struct KernelFunction {
  std::string name;
  int64_t blocks;
  int64_t threads;
  int64_t shared_bytes;
  int32_t phases;  // It is launched once for each, in order.
};

struct Launch {
  KernelFunction kernel;
  std::vector<codegen::Place> arguments;
};

// Of a custom op's kernel, on the host.
struct HostCall {
  int64_t number;  // That of the hlo::KernelCall.
  std::vector<codegen::Place> arguments;
};

struct Step;
using Steps = std::vector<Step>;

// Runs `test` and reads the byte at `predicate` before each pass of `body`, unless the number of
// passes is known.
struct Loop {
  std::optional<int64_t> count;
  Steps test;
  codegen::Place predicate;
  Steps body;
};

// Reads the i32 at `index`. One that is out of range takes the last.
struct Choice {
  codegen::Place index;
  std::vector<Steps> branches;
};

struct Step : std::variant<Launch, HostCall, Loop, Choice> {
  using variant::variant;
};

struct Program {
  // The kernels, in the scf, arith, math, vector, llvm and nvvm dialects.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  Steps steps;
  int64_t workspace_bytes = 0;
};

}  // namespace graphcc::gpu
