#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> RecurrentLowerings() { return {}; }

}  // namespace graphcc::onnx
