#include "compiler/frontends/onnx/lowering/site.h"

#include "hlo/ir/types.h"

namespace graphcc::onnx {
namespace {

constexpr int32_t kElementTypeCodes = 27;

}  // namespace

mlir::Type ElementTypeForCode(int64_t code, mlir::MLIRContext& context) {
  mlir::Builder b(&context);
  const auto unsigned_type = [&](unsigned width) { return b.getIntegerType(width, false); };
  const mlir::Type types[kElementTypeCodes] = {
      nullptr,  // UNDEFINED
      b.getF32Type(),
      unsigned_type(8),
      b.getI8Type(),
      unsigned_type(16),
      b.getI16Type(),
      b.getI32Type(),
      b.getI64Type(),
      nullptr,  // STRING
      b.getI1Type(),
      b.getF16Type(),
      b.getF64Type(),
      unsigned_type(32),
      unsigned_type(64),
      mlir::ComplexType::get(b.getF32Type()),
      mlir::ComplexType::get(b.getF64Type()),
      b.getBF16Type(),
      b.getType<mlir::Float8E4M3FNType>(),
      b.getType<mlir::Float8E4M3FNUZType>(),
      b.getType<mlir::Float8E5M2Type>(),
      b.getType<mlir::Float8E5M2FNUZType>(),
      unsigned_type(4),
      b.getI4Type(),
      b.getType<mlir::Float4E2M1FNType>(),
      b.getType<mlir::Float8E8M0FNUType>(),
      unsigned_type(2),
      b.getI2Type(),
  };
  const mlir::Type type = code >= 0 && code < kElementTypeCodes ? types[code] : nullptr;
  return type && hlo::IsElementType(type) ? type : nullptr;
}

int32_t CodeForElementType(mlir::Type element) {
  for (int32_t code = 1; code < kElementTypeCodes; ++code) {
    if (ElementTypeForCode(code, *element.getContext()) == element) return code;
  }
  return 0;
}

FailureOr<mlir::Type> Site::ElementType(llvm::StringRef name, mlir::Type fallback) const {
  const int64_t code = Int(name);
  const mlir::Type type = code == 0 ? fallback : ElementTypeForCode(code, *b.getContext());
  if (type) return type;
  return Error() << "has " << name << " = " << code << ", an element type that is not supported";
}

FailureOr<Dims> Site::KnownInts(size_t input, llvm::StringRef name) const {
  return Has(name) ? Ints(name) : KnownInts(input);
}

mlir::LogicalResult Site::CheckGraph(llvm::StringRef name, size_t num_inputs,
                                     size_t num_outputs) const {
  const Subgraph& graph = Graph(name);
  if (graph.num_inputs() == num_inputs && graph.num_outputs() == num_outputs)
    return mlir::success();
  return Error() << "needs a " << name << " of " << num_inputs << " inputs and " << num_outputs
                 << " outputs, but has one of " << graph.num_inputs() << " and "
                 << graph.num_outputs();
}

}  // namespace graphcc::onnx
