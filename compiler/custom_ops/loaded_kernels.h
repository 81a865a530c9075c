// Kernels in shared libraries, for running a model inside graphcc.

#pragma once

#include <string>
#include <vector>

#include "backends/common/runtime/kernel_host.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/literal/literal.h"
#include "llvm/Support/Error.h"

namespace graphcc::custom_ops {

// They stay for the life of the process, and objects that it loads link against them.
llvm::Error LoadKernelLibraries(llvm::ArrayRef<std::string> paths);

llvm::Expected<runtime::Kernel> FindKernel(const hlo::KernelCall& call);

// Calls kernels for the interpreter, and owns their state as an instance would.
class KernelRunner {
 public:
  KernelRunner() = default;
  KernelRunner(const KernelRunner&) = delete;
  KernelRunner& operator=(const KernelRunner&) = delete;
  ~KernelRunner() { runtime::FreeOpStates(states_.data(), states_.size()); }

  // `op` must be a hlo::KernelCall.
  llvm::Expected<std::vector<hlo::Literal>> Run(mlir::Operation* op,
                                                llvm::ArrayRef<hlo::Literal> operands);

 private:
  std::vector<runtime::OpState> states_;
};

}  // namespace graphcc::custom_ops
