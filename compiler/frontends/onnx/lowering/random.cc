#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> RandomLowerings() { return {}; }

}  // namespace graphcc::onnx
