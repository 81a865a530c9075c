// An unrolled fusion is a single task, and the same on every backend.

#include "backends/common/unrolled/emit_unrolled.h"
#include "backends/cpu/emitters/emitters.h"

namespace graphcc::cpu {

void EmitUnrolled(Kernel& kernel) {
  kernel.ForTasks({}, [&](const hlo::Coordinates&) {
    codegen::EmitUnrolled(kernel.builder(), kernel.fusion(), kernel.pointers(),
                          kernel.target().arithmetic, kernel.target().vector_bytes);
  });
}

}  // namespace graphcc::cpu
