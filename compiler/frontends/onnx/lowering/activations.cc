#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ActivationLowerings() { return {}; }

}  // namespace graphcc::onnx
