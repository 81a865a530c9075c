#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> LossLowerings() { return {}; }

}  // namespace graphcc::onnx
