#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> QuantizationLowerings() { return {}; }

}  // namespace graphcc::onnx
