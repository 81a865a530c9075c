#include "compiler/frontends/onnx/lowering/site.h"

#include "hlo/ir/types.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::onnx {
namespace {

using hlo::Dims;
using mlir::FailureOr;

constexpr int32_t kElementTypeCodes = 27;
constexpr size_t kMaxRank = 64;

// `wide` is the 64-bit element type that T stands for.
template <typename T>
llvm::SmallVector<T> ElementsAs(const hlo::Literal& literal, mlir::Type wide) {
  const hlo::Literal converted = hlo::Convert(literal, wide);
  llvm::SmallVector<T> elements(literal.num_elements());
  llvm::copy(converted.bytes(), reinterpret_cast<char*>(elements.data()));
  return elements;
}

mlir::LogicalResult CheckOneElement(const Site& site, size_t input) {
  const mlir::RankedTensorType type = hlo::TensorTypeOf(site.inputs[input]);
  if (type.getNumElements() == 1) return mlir::success();
  return site.Error() << "needs one element for " << site.InputName(input) << ", but has "
                      << hlo::FormatType(type);
}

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

bool IsSupportedShape(llvm::ArrayRef<int64_t> shape) {
  int64_t product = 1;
  for (const int64_t size : shape) {
    if (size < 0 || size > hlo::kMaxElements / product) return false;
    product *= std::max<int64_t>(size, 1);
  }
  return shape.size() <= kMaxRank;
}

std::string FormatInts(llvm::ArrayRef<int64_t> values) {
  return "[" + llvm::join(llvm::map_range(values, llvm::itostr), ", ") + "]";
}

Dims IntsOf(const hlo::Literal& literal) {
  return ElementsAs<int64_t>(literal, mlir::IntegerType::get(literal.type().getContext(), 64));
}

Floats FloatsOf(const hlo::Literal& literal) {
  return ElementsAs<double>(literal, mlir::Float64Type::get(literal.type().getContext()));
}

mlir::InFlightDiagnostic Site::Error() const { return b.emitError(description + " "); }

FailureOr<mlir::Type> Site::ElementType(llvm::StringRef name, mlir::Type fallback) const {
  const int64_t code = Int(name);
  const mlir::Type type = code == 0 ? fallback : ElementTypeForCode(code, *b.getContext());
  if (type) return type;
  return Error() << "has " << name << " = " << code << ", an element type that is not supported";
}

FailureOr<size_t> Site::Choice(llvm::StringRef name,
                               llvm::ArrayRef<llvm::StringRef> choices) const {
  const std::string value = String(name);
  const auto* found = llvm::find(choices, value);
  if (found != choices.end()) return found - choices.begin();
  return Error() << "has " << name << " = '" << value << "', which is none of "
                 << llvm::join(choices, ", ");
}

FailureOr<Dims> Site::KnownInts(size_t input) const {
  if (!Input(input)) return Dims();
  const FailureOr<hlo::Literal> literal = importer.Require(*this, input);
  if (failed(literal)) return mlir::failure();
  return IntsOf(*literal);
}

FailureOr<Floats> Site::KnownFloats(size_t input) const {
  if (!Input(input)) return Floats();
  const FailureOr<hlo::Literal> literal = importer.Require(*this, input);
  if (failed(literal)) return mlir::failure();
  return FloatsOf(*literal);
}

FailureOr<Dims> Site::KnownInts(size_t input, llvm::StringRef name) const {
  return Has(name) ? Ints(name) : KnownInts(input);
}

FailureOr<int64_t> Site::KnownInt(size_t input, int64_t fallback) const {
  if (!Input(input)) return fallback;
  if (failed(CheckOneElement(*this, input))) return mlir::failure();
  const FailureOr<Dims> values = KnownInts(input);
  if (failed(values)) return mlir::failure();
  return values->front();
}

FailureOr<double> Site::KnownFloat(size_t input, double fallback) const {
  if (!Input(input)) return fallback;
  if (failed(CheckOneElement(*this, input))) return mlir::failure();
  const FailureOr<Floats> values = KnownFloats(input);
  if (failed(values)) return mlir::failure();
  return values->front();
}

FailureOr<mlir::Value> Site::ScalarInput(size_t input) const {
  if (failed(CheckOneElement(*this, input))) return mlir::failure();
  return b.Reshape(inputs[input], {});
}

FailureOr<int64_t> Site::Axis(int64_t axis, int64_t rank) const {
  if (axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  return Error() << "has the axis " << axis << ", which is out of range for rank " << rank;
}

FailureOr<Dims> Site::Axes(llvm::ArrayRef<int64_t> axes, int64_t rank) const {
  Dims normalized;
  for (const int64_t given : axes) {
    const FailureOr<int64_t> axis = Axis(given, rank);
    if (failed(axis)) return mlir::failure();
    if (llvm::is_contained(normalized, *axis)) {
      return Error() << "names the axis " << *axis << " twice in " << FormatInts(axes);
    }
    normalized.push_back(*axis);
  }
  return normalized;
}

mlir::LogicalResult Site::CheckShape(llvm::ArrayRef<int64_t> shape) const {
  if (IsSupportedShape(shape)) return mlir::success();
  return Error() << "would make the shape " << FormatInts(shape) << ", which "
                 << (*llvm::min_element(shape) < 0 ? "has a negative size" : "is too large");
}

mlir::LogicalResult Site::CheckRank(size_t input, int64_t min, int64_t max) const {
  const mlir::Value x = Input(input);
  if (!x || (hlo::RankOf(x) >= min && hlo::RankOf(x) <= max)) return mlir::success();
  mlir::InFlightDiagnostic error = Error();
  error << "needs rank " << min;
  if (max > min) error << (max == INT64_MAX ? " or more" : " to " + std::to_string(max));
  return error << " for " << InputName(input) << ", but has " << hlo::FormatType(x.getType());
}

mlir::LogicalResult Site::CheckInputShape(size_t input, llvm::ArrayRef<int64_t> shape) const {
  const mlir::Value x = Input(input);
  if (!x || hlo::ShapeOf(x) == shape) return mlir::success();
  return Error() << "needs the shape " << FormatInts(shape) << " for " << InputName(input)
                 << ", but has " << hlo::FormatType(x.getType());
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

std::string Site::InputName(size_t input) const {
  if (input < input_names.size()) return "input '" + input_names[input].str() + "'";
  return "input " + std::to_string(input);
}

}  // namespace graphcc::onnx
