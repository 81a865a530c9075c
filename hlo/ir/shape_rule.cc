#include "hlo/ir/shape_rule.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Matchers.h"

namespace graphcc::hlo {
namespace {

// `declared`, with its dynamic sizes filled from a type that agrees with it.
mlir::Type MergeType(mlir::Type declared, mlir::Type derived) {
  if (declared == derived) return declared;
  if (auto tuple = mlir::dyn_cast<mlir::TupleType>(declared)) {
    Types parts;
    for (auto [a, b] : llvm::zip_equal(tuple, mlir::cast<mlir::TupleType>(derived))) {
      parts.push_back(MergeType(a, b));
    }
    return mlir::TupleType::get(tuple.getContext(), parts);
  }
  auto tensor = mlir::cast<mlir::RankedTensorType>(declared);
  Shape shape(tensor.getShape());
  MergeShape(shape, mlir::cast<mlir::RankedTensorType>(derived).getShape());
  if (Integers(shape) == tensor.getShape()) return declared;
  return mlir::RankedTensorType::get(shape, tensor.getElementType());
}

}  // namespace

bool ShapesAgree(Integers a, Integers b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), SizesAgree);
}

bool TypesAgree(mlir::Type a, mlir::Type b) {
  if (a == b) return true;
  if (auto tuple = mlir::dyn_cast<mlir::TupleType>(a)) {
    auto other = mlir::dyn_cast<mlir::TupleType>(b);
    return other && AllTypesAgree(tuple.getTypes(), other.getTypes());
  }
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(a);
  auto other = mlir::dyn_cast<mlir::RankedTensorType>(b);
  return tensor && other && tensor.getElementType() == other.getElementType() &&
         ShapesAgree(tensor.getShape(), other.getShape());
}

bool AllTypesAgree(mlir::TypeRange a, mlir::TypeRange b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), TypesAgree);
}

void MergeShape(Shape& shape, Integers other) {
  for (auto [size, other_size] : llvm::zip_equal(shape, other)) {
    if (size == kDynamic) size = other_size;
  }
}

std::string Quote(Integers list) {
  auto quote = [](int64_t value) { return value == kDynamic ? "?" : std::to_string(value); };
  return "[" + llvm::join(llvm::map_range(list, quote), ", ") + "]";
}

bool ShapeRule::CheckCount(llvm::StringRef id, llvm::StringRef name, Integers list, int64_t count) {
  return Check(std::ssize(list) == count, id, "{0} {1} must have length {2}", name, list, count);
}

bool ShapeRule::CheckAtLeast(llvm::StringRef id, llvm::StringRef name, Integers list,
                             int64_t least) {
  return llvm::all_of(list, [&](int64_t value) {
    return Check(value >= least, id, "{0} {1} must be at least {2}", name, list, least) &&
           Check(value <= kMaxElements, id, "{0} {1} is too large", name, list);
  });
}

bool ShapeRule::CheckDimension(llvm::StringRef id, llvm::StringRef name, int64_t dimension,
                               int64_t rank) {
  return Check(dimension >= 0 && dimension < rank, id, "{0} {1} is out of range for rank {2}", name,
               dimension, rank);
}

bool ShapeRule::CheckDimensions(llvm::StringRef id, llvm::StringRef name, Integers dimensions,
                                int64_t rank) {
  llvm::SmallBitVector seen(rank);
  for (int64_t d : dimensions) {
    if (!Check(d >= 0 && d < rank, id, "{0} {1}: {2} is out of range for rank {3}", name,
               dimensions, d, rank) ||
        !Check(!seen.test(d), id, "{0} {1}: {2} is repeated", name, dimensions, d)) {
      return false;
    }
    seen.set(d);
  }
  return true;
}

bool ShapeRule::CheckType(llvm::StringRef id, llvm::StringRef name, mlir::Value value,
                          Integers shape, mlir::Type element) {
  if (ElementTypeOf(value) == element && ShapesAgree(ShapeOf(value), shape)) return true;
  return Check(false, id, "{0} must be {1}, but is {2}", name,
               mlir::RankedTensorType::get(shape, element), value);
}

bool ShapeRule::CheckShapeOperand(llvm::StringRef id, llvm::StringRef name, mlir::Value sizes,
                                  mlir::Value result) {
  if (!CheckShape(id, name, sizes, {RankOf(result)})) return false;
  auto constant = sizes.getDefiningOp<ConstantOp>();
  // The constant may come later in the file, and so not be verified yet.
  auto known = mlir::dyn_cast_or_null<mlir::DenseIntElementsAttr>(constant ? constant.getValueAttr()
                                                                           : nullptr);
  if (!known || known.getType() != sizes.getType()) return true;
  const bool is_unsigned = IsUnsignedInteger(ElementTypeOf(sizes));
  Shape shape;
  for (const llvm::APInt& size : known) {
    shape.push_back(is_unsigned ? size.getZExtValue() : size.getSExtValue());
  }
  return CheckAtLeast(id, name, shape, 0) &&
         Check(ShapesAgree(shape, ShapeOf(result)), id, "{0} is {1}, but the result is {2}", name,
               shape, result);
}

std::optional<Shape> ShapeRule::CommonShape(llvm::StringRef id, llvm::StringRef name,
                                            mlir::ValueRange values) {
  if (!Check(!values.empty(), id, "has no {0}", name)) return std::nullopt;
  Shape shape(ShapeOf(values.front()));
  for (mlir::Value value : values.drop_front()) {
    if (!ShapesAgree(shape, ShapeOf(value))) {
      Check(false, id, "{0} must have one shape, but are {1}", name,
            FormatTypes(values.getTypes()));
      return std::nullopt;
    }
    MergeShape(shape, ShapeOf(value));
  }
  return shape;
}

mlir::Type ShapeRule::DeclaredElementOr(mlir::Type fallback) const {
  if (declared_.empty()) return fallback;
  return mlir::cast<mlir::RankedTensorType>(declared_.front()).getElementType();
}

mlir::LogicalResult ShapeRule::AddResult(Integers shape, mlir::Type element) {
  auto type = mlir::RankedTensorType::get(shape, element);
  if (!IsTensorOf(type, IsElementType)) {
    Report("would have a result of unsupported size or type, " + FormatType(type));
    return mlir::failure();
  }
  derived_.push_back(type);
  return mlir::success();
}

mlir::LogicalResult ShapeRule::AddResults(Integers shape, mlir::TypeRange elements) {
  return mlir::success(llvm::all_of(
      elements, [&](mlir::Type element) { return succeeded(AddResult(shape, element)); }));
}

mlir::LogicalResult ShapeRule::AddResults(mlir::TypeRange types) {
  llvm::append_range(derived_, types);
  return mlir::success();
}

mlir::LogicalResult ShapeRule::Refine(llvm::SmallVectorImpl<mlir::Type>& types) {
  if (declared_.empty()) {
    types.assign(derived_);
    return mlir::success();
  }
  if (!AllTypesAgree(declared_, derived_)) {
    auto quote = [](mlir::TypeRange range) {
      return range.size() == 1 ? FormatType(range.front()) : FormatTypes(range);
    };
    Report("is declared to return " + quote(declared_) + ", but returns " + quote(derived_));
    return mlir::failure();
  }
  for (auto [declared, derived] : llvm::zip_equal(declared_, derived_)) {
    derived = MergeType(declared, derived);
  }
  types.assign(derived_);
  return mlir::success();
}

void ShapeRule::Report(const llvm::Twine& message) {
  if (location_) mlir::emitError(*location_, "'" + op_name_ + "' op " + message);
}

mlir::FailureOr<Types> RefineResultTypes(mlir::Operation* op) {
  Types types(op->getResultTypes());
  auto inference = mlir::dyn_cast<mlir::InferTypeOpInterface>(op);
  if (!inference) return types;
  if (failed(inference.refineReturnTypes(op->getContext(), op->getLoc(), op->getOperands(),
                                         op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
                                         op->getRegions(), types))) {
    return mlir::failure();
  }
  // To the rule, an op that declares no results looks like one that is being built.
  if (types.size() != op->getNumResults()) {
    ShapeRule(op).Report("is declared to return nothing, but returns " + FormatTypes(types));
    return mlir::failure();
  }
  return types;
}

}  // namespace graphcc::hlo
