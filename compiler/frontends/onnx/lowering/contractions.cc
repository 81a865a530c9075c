#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ContractionLowerings() { return {}; }

}  // namespace graphcc::onnx
