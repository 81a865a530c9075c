#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ConstantLowerings() { return {}; }

}  // namespace graphcc::onnx
