#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> NormalizationLowerings() { return {}; }

}  // namespace graphcc::onnx
