#include "compiler/frontends/tensorflow/lowering/site.h"

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::tf {
namespace {

constexpr llvm::StringLiteral kCellAttribute = "cell";
constexpr llvm::StringLiteral kReferenceAttribute = "reference";

// Added to a DataType, this makes a reference to it.
constexpr int64_t kReferenceCodes = 100;

}  // namespace

Value Importer::NewHandle(hlo::HloBuilder& b, Value content, bool is_reference) {
  auto handle = b.create<mlir::UnrealizedConversionCastOp>(b.getIndexType(), mlir::ValueRange());
  handle->setAttr(kCellAttribute, b.getI64IntegerAttr(std::ssize(cells)));
  if (is_reference) handle->setAttr(kReferenceAttribute, b.getUnitAttr());
  cells.push_back(content);
  return handle.getResult(0);
}

Value* Importer::CellOf(Value value) {
  if (!value.getType().isIndex()) return nullptr;
  return &cells[value.getDefiningOp()->getAttrOfType<mlir::IntegerAttr>(kCellAttribute).getInt()];
}

Value Importer::Dereference(Value value) {
  const Value* cell = CellOf(value);
  return cell != nullptr && value.getDefiningOp()->hasAttr(kReferenceAttribute) ? *cell : value;
}

mlir::Type ElementTypeForCode(int64_t code, mlir::MLIRContext& context) {
  mlir::Builder b(&context);
  const auto unsigned_type = [&](unsigned width) { return b.getIntegerType(width, false); };
  const std::pair<int64_t, mlir::Type> types[] = {
      {1, b.getF32Type()},
      {2, b.getF64Type()},
      {3, b.getI32Type()},
      {4, unsigned_type(8)},
      {5, b.getI16Type()},
      {6, b.getI8Type()},
      {8, mlir::ComplexType::get(b.getF32Type())},
      {9, b.getI64Type()},
      {10, b.getI1Type()},
      {14, b.getBF16Type()},
      {17, unsigned_type(16)},
      {18, mlir::ComplexType::get(b.getF64Type())},
      {19, b.getF16Type()},
      {22, unsigned_type(32)},
      {23, unsigned_type(64)},
      {24, b.getType<mlir::Float8E5M2Type>()},
      {25, b.getType<mlir::Float8E4M3FNType>()},
  };
  for (const auto& [number, type] : types) {
    if (code == number || code == number + kReferenceCodes) return type;
  }
  return nullptr;
}

FailureOr<mlir::Type> Site::ElementType(llvm::StringRef name, mlir::Type fallback) const {
  if (!Has(name) && !fallback) return Error() << "has no attribute " << name;
  const mlir::Type type = Has(name) ? ElementTypeForCode(Int(name), *b.getContext()) : fallback;
  if (type) return type;
  return Error() << "has " << name << " = " << Int(name) << ", a type that is not supported";
}

FailureOr<mlir::Type> Site::IndexType(llvm::StringRef name, unsigned fallback_bits) const {
  const FailureOr<mlir::Type> type = ElementType(name, b.getIntegerType(fallback_bits));
  if (failed(type) || hlo::IsInteger(*type)) return type;
  return Error() << "needs an integer type for " << name << ", but has " << *type;
}

FailureOr<Dims> Site::KnownShape(size_t input) const {
  if (failed(CheckRank(input, 0, 1))) return mlir::failure();
  FailureOr<Dims> shape = KnownInts(input);
  if (failed(shape) || failed(CheckShape(*shape))) return mlir::failure();
  return shape;
}

FailureOr<Value> Site::Read(size_t input) const {
  const Value content = *importer.CellOf(inputs[input]);
  if (mlir::isa<mlir::RankedTensorType>(content.getType())) return content;
  return Error() << "reads a variable that has no value";
}

mlir::LogicalResult Site::Write(size_t input, Value value) const {
  Value& content = *importer.CellOf(inputs[input]);
  if (!IsBlank(content) && content.getType() != value.getType()) {
    return Error() << "writes " << DescribeType(value.getType()) << " to a variable of "
                   << DescribeType(content.getType());
  }
  content = value;
  return mlir::success();
}

}  // namespace graphcc::tf
