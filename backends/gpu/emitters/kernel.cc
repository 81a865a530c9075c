#include "backends/gpu/emitters/kernel.h"

#include <algorithm>

#include "backends/common/kernel/steps.h"
#include "hlo/literal/literal.h"

namespace graphcc::gpu {

int64_t Kernel::lanes() const {
  const codegen::Values tensors = codegen::TensorsOf(fusion_);
  int64_t largest = 0;
  for (const mlir::Value x : tensors) largest = std::max(largest, hlo::ByteSize(x.getType()));
  int64_t widest = 2;  // More than eight lanes would take many registers, and gain nothing.
  for (const mlir::Value x : tensors) {
    if (hlo::ByteSize(x.getType()) * 8 < largest) continue;
    widest = std::max(widest, hlo::ElementBytes(hlo::ElementTypeOf(x)));
  }
  return kVectorBytes / widest;
}

}  // namespace graphcc::gpu
