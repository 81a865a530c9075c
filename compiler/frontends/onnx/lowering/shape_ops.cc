#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ShapeLowerings() { return {}; }

}  // namespace graphcc::onnx
