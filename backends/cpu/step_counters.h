// Instruments a program for `graphcc bench --profile`.

#pragma once

#include <cstdint>

#include "backends/common/cost.h"
#include "backends/common/kernel/kernel_builder.h"
#include "backends/common/program.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc::cpu {

// The clock is read once between two steps: the end of one is the start of the next.
class StepCounters {
 public:
  StepCounters(codegen::Program& program, codegen::KernelBuilder& builder)
      : program_(program), b_(builder) {}

  void EmitStart();

  // These charge a step with the time since the last one ended.
  void EmitEnd(hlo::FusionOp fusion, llvm::StringRef kernel, const codegen::Cost& cost);
  void EmitEnd(hlo::CopyOp copy, const codegen::Cost& cost);
  void EmitEnd(codegen::ProfiledStep step);

  // Adds the counters to the module, once all steps are known.
  void Define();

 private:
  mlir::Value ReadClock();
  codegen::Buffer Counters();

  codegen::Program& program_;
  codegen::KernelBuilder& b_;
};

}  // namespace graphcc::cpu
