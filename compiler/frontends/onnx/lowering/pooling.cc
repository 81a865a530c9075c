#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> PoolingLowerings() { return {}; }

}  // namespace graphcc::onnx
