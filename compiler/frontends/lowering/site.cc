#include "compiler/frontends/lowering/site.h"

#include "compiler/frontends/limits.h"
#include "compiler/frontends/lowering/past_markers.h"
#include "hlo/ir/types.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::lowering {
namespace {

using hlo::Dims;
using mlir::FailureOr;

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

bool IsSupportedShape(llvm::ArrayRef<int64_t> shape) {
  return shape.size() <= kMaxRank && hlo::HasSupportedSize(shape) &&
         llvm::all_of(shape, [](int64_t size) { return size >= 0; });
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

FailureOr<size_t> Site::Choice(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> choices,
                               llvm::StringRef fallback) const {
  const std::string value = String(name, fallback);
  const auto* found = llvm::find(choices, value);
  if (found != choices.end()) return found - choices.begin();
  return Error() << "has " << name << " = '" << value << "', which is none of "
                 << llvm::join(choices, ", ");
}

FailureOr<hlo::Literal> Site::Known(size_t input) const {
  if (std::optional<hlo::Literal> known = Find(inputs[input])) return *known;
  const PastMarkers unmarked(inputs[input]);
  return evaluator.Require(unmarked.value(), b, [&] { return Error(); }, InputName(input));
}

FailureOr<Dims> Site::KnownInts(size_t input) const {
  if (!Input(input)) return Dims();
  const FailureOr<hlo::Literal> literal = Known(input);
  if (failed(literal)) return mlir::failure();
  return IntsOf(*literal);
}

FailureOr<Floats> Site::KnownFloats(size_t input) const {
  if (!Input(input)) return Floats();
  const FailureOr<hlo::Literal> literal = Known(input);
  if (failed(literal)) return mlir::failure();
  return FloatsOf(*literal);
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

FailureOr<int64_t> Site::KnownAxis(size_t input, int64_t rank, int64_t fallback) const {
  const FailureOr<int64_t> axis = KnownInt(input, fallback);
  return failed(axis) ? axis : Axis(*axis, rank);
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

mlir::LogicalResult Site::CheckListSize(int64_t size) const {
  constexpr int64_t kMaxSize = int64_t{1} << 24;
  if (size <= kMaxSize) return mlir::success();
  return Error() << "would list " << size << " entries at compile time, but the limit is "
                 << kMaxSize;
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

mlir::LogicalResult Site::CheckInputShapes(std::initializer_list<size_t> indices,
                                           llvm::ArrayRef<int64_t> shape) const {
  return mlir::success(
      llvm::all_of(indices, [&](size_t i) { return succeeded(CheckInputShape(i, shape)); }));
}

Site Site::About(mlir::Value value, llvm::StringRef name) const {
  Site site = *this;
  site.inputs = {value};
  site.input_names = {name};
  return site;
}

FailureOr<int64_t> Site::KnownPath(mlir::Value scalar, llvm::StringRef name,
                                   llvm::StringRef obstacle) const {
  Site asking = About(scalar, name);
  if (!obstacle.empty()) {
    asking.description +=
        " cannot choose its path at run time, because " + obstacle.str() + ". So it";
  }
  return asking.KnownInt(0);
}

FailureOr<mlir::Value> Site::AsScalar(mlir::Value value, mlir::Type element,
                                      llvm::StringRef name) const {
  const auto type = mlir::dyn_cast<mlir::RankedTensorType>(value.getType());
  if (type && type.getElementType() == element && type.getNumElements() == 1) {
    return b.Reshape(value, {});
  }
  return Error() << "needs one " << element << " for '" << name << "', but has "
                 << hlo::FormatType(value.getType());
}

std::string Site::InputName(size_t input) const {
  if (input < input_names.size()) return "input '" + input_names[input].str() + "'";
  return "input " + std::to_string(input);
}

}  // namespace graphcc::lowering
