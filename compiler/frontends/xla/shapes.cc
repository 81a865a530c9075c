#include "compiler/frontends/xla/shapes.h"

#include <algorithm>

#include "compiler/frontends/limits.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc::xla {
namespace {

template <int kWidth>
mlir::Type Signless(mlir::MLIRContext* context) {
  return mlir::IntegerType::get(context, kWidth);
}

template <int kWidth>
mlir::Type Unsigned(mlir::MLIRContext* context) {
  return mlir::IntegerType::get(context, kWidth, mlir::IntegerType::Unsigned);
}

template <typename Type>
mlir::Type Plain(mlir::MLIRContext* context) {
  return Type::get(context);
}

template <typename Part>
mlir::Type Complex(mlir::MLIRContext* context) {
  return mlir::ComplexType::get(Part::get(context));
}

template <auto kList>
llvm::StringRef In(const Literal& literal) {
  const auto& list = (literal.*kList)();
  return {reinterpret_cast<const char*>(list.data()), list.size() * sizeof(*list.data())};
}

template <typename T>
using ListOf = const google::protobuf::RepeatedField<T>& (Literal::*)() const;

constexpr ElementType kElementTypes[] = {
    {"pred", 1, Signless<1>, In<&Literal::preds>},
    {"s4", 21, Signless<4>, In<&Literal::s4s>},
    {"s8", 2, Signless<8>, In<&Literal::s8s>},
    {"s16", 3, Signless<16>, In<&Literal::s16s>},
    {"s32", 4, Signless<32>, In<ListOf<int32_t>{&Literal::s32s}>},
    {"s64", 5, Signless<64>, In<ListOf<int64_t>{&Literal::s64s}>},
    {"u4", 22, Unsigned<4>, In<&Literal::u4s>},
    {"u8", 6, Unsigned<8>, In<&Literal::u8s>},
    {"u16", 7, Unsigned<16>, In<&Literal::u16s>},
    {"u32", 8, Unsigned<32>, In<ListOf<uint32_t>{&Literal::u32s}>},
    {"u64", 9, Unsigned<64>, In<ListOf<uint64_t>{&Literal::u64s}>},
    {"f16", 10, Plain<mlir::Float16Type>, In<&Literal::f16s>},
    {"bf16", 16, Plain<mlir::BFloat16Type>, In<&Literal::bf16s>},
    {"f32", 11, Plain<mlir::Float32Type>, In<&Literal::f32s>},
    {"f64", 12, Plain<mlir::Float64Type>, In<&Literal::f64s>},
    {"c64", 15, Complex<mlir::Float32Type>, In<&Literal::c64s>},
    {"c128", 18, Complex<mlir::Float64Type>, In<&Literal::c128s>},
    {"f8e3m4", 29, Plain<mlir::Float8E3M4Type>, In<&Literal::f8e3m4s>},
    {"f8e4m3", 28, Plain<mlir::Float8E4M3Type>, In<&Literal::f8e4m3s>},
    {"f8e4m3fn", 20, Plain<mlir::Float8E4M3FNType>, In<&Literal::f8e4m3fns>},
    {"f8e4m3fnuz", 25, Plain<mlir::Float8E4M3FNUZType>, In<&Literal::f8e4m3fnuzs>},
    {"f8e4m3b11fnuz", 23, Plain<mlir::Float8E4M3B11FNUZType>, In<&Literal::f8e4m3b11fnuzs>},
    {"f8e5m2", 19, Plain<mlir::Float8E5M2Type>, In<&Literal::f8e5m2s>},
    {"f8e5m2fnuz", 24, Plain<mlir::Float8E5M2FNUZType>, In<&Literal::f8e5m2fnuzs>},
    {"f8e8m0fnu", 33, Plain<mlir::Float8E8M0FNUType>, In<&Literal::f8e8m0fnus>},
    {"token", kToken, Plain<hlo::TokenType>},
    {"s1", 30},
    {"s2", 26},
    {"u1", 31},
    {"u2", 27},
    {"f4e2m1fn", 32},
    {"f6e2m3fn", 36},
    {"f6e3m2fn", 35},
    {"opaque", 14},
};

template <typename Key>
const ElementType* FindBy(Key ElementType::* column, const auto& key) {
  const auto* row = std::ranges::find_if(
      kElementTypes, [&](const ElementType& type) { return type.*column == key; });
  return row == std::end(kElementTypes) ? nullptr : row;
}

mlir::FailureOr<mlir::Type> ImportArrayType(const Shape& shape, mlir::Type element, ErrorFn error) {
  if (shape.dimensions_size() > kMaxRank) {
    return error() << "has rank " << shape.dimensions_size() << ", and the limit is " << kMaxRank;
  }
  if (llvm::is_contained(shape.is_dynamic_dimension(), true)) {
    return error() << "has a dynamic dimension: export the model for concrete shapes";
  }
  if (llvm::any_of(shape.dimensions(), [](int64_t size) { return size < 0; })) {
    return error() << "has a dimension of negative size";
  }
  mlir::Type type = mlir::RankedTensorType::get(AsArray(shape.dimensions()), element);
  if (!hlo::IsValueType(type)) return error() << "is too large: " << hlo::FormatType(type);
  return type;
}

}  // namespace

const ElementType* FindElementType(llvm::StringRef name) {
  return FindBy(&ElementType::name, name);
}
const ElementType* FindElementType(int32_t code) { return FindBy(&ElementType::code, code); }

// Both parsers bound how deeply tuples nest.
mlir::FailureOr<mlir::Type> ImportType(const Shape& shape, mlir::MLIRContext& context,
                                       ErrorFn error) {
  if (shape.element_type() == kTuple) {
    llvm::SmallVector<mlir::Type> elements;
    for (const Shape& element : shape.tuple_shapes()) {
      mlir::FailureOr<mlir::Type> type = ImportType(element, context, error);
      if (failed(type)) return mlir::failure();
      elements.push_back(*type);
    }
    return mlir::Type(mlir::TupleType::get(&context, elements));
  }
  const ElementType* element = FindElementType(shape.element_type());
  if (element == nullptr) return error() << "has the unknown element type " << shape.element_type();
  if (element->make == nullptr) {
    return error() << "has the unsupported element type " << element->name;
  }
  if (element->code == kToken) return element->make(&context);
  return ImportArrayType(shape, element->make(&context), error);
}

llvm::SmallVector<mlir::Type> Leaves(mlir::Type type) {
  auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
  if (!tuple) return {type};
  llvm::SmallVector<mlir::Type> leaves;
  tuple.getFlattenedTypes(leaves);
  return leaves;
}

int64_t CountLeaves(const Shape& shape) {
  if (shape.element_type() != kTuple) return 1;
  int64_t count = 0;
  for (const Shape& element : shape.tuple_shapes()) count += CountLeaves(element);
  return count;
}

std::optional<int64_t> LeafIndex(const Shape& shape, llvm::ArrayRef<int64_t> path) {
  const Shape* part = &shape;
  int64_t index = 0;
  for (const int64_t step : path) {
    if (part->element_type() != kTuple || step < 0 || step >= part->tuple_shapes_size()) {
      return std::nullopt;
    }
    for (int i = 0; i < step; ++i) index += CountLeaves(part->tuple_shapes(i));
    part = &part->tuple_shapes(step);
  }
  if (part->element_type() == kTuple) return std::nullopt;
  return index;
}

mlir::FailureOr<hlo::Dims> MajorToMinor(const Shape& shape, ErrorFn error) {
  hlo::Dims row_major = hlo::Sequence(0, shape.dimensions_size());
  if (shape.layout().minor_to_major().empty()) return row_major;
  hlo::Dims order = hlo::Join(llvm::reverse(AsArray(shape.layout().minor_to_major())));
  hlo::Dims sorted = order;
  llvm::sort(sorted);
  if (sorted != row_major) return error() << "has a layout that does not name each dimension once";
  return order;
}

}  // namespace graphcc::xla
