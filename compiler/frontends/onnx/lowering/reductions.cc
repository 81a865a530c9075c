#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ReductionLowerings() { return {}; }

}  // namespace graphcc::onnx
