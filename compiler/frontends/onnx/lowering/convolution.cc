#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ConvolutionLowerings() { return {}; }

}  // namespace graphcc::onnx
