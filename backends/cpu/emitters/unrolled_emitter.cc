// An unrolled fusion is a single task, and the same on every backend.

#include "backends/common/unrolled/emit_unrolled.h"
#include "backends/cpu/emitters/emitters.h"

namespace graphcc::cpu {

void EmitUnrolled(Kernel& kernel) {
  codegen::Values pointers;
  for (const mlir::Value argument : kernel.fusion().getBody()->getArguments()) {
    pointers.push_back(kernel.elements().Input(argument).pointer);
  }
  for (unsigned i = 0; i < kernel.fusion().getNumResults(); ++i) {
    pointers.push_back(kernel.Result(i).pointer);
  }
  kernel.ForTasks({}, [&](const hlo::Coordinates&) {
    codegen::EmitUnrolled(kernel.builder(), kernel.fusion(), pointers, kernel.target().arithmetic,
                          kernel.target().vector_bytes);
  });
}

}  // namespace graphcc::cpu
