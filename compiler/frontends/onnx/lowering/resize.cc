#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ResizeLowerings() { return {}; }

}  // namespace graphcc::onnx
