// An entry is a code followed by its fields, or else its text. Each dialect fixes its own codes,
// but VHLO stores the same fields as the builtin dialect does for what both have.

#include "compiler/frontends/vhlo/encoding.h"

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/frontends/stablehlo/text_limits.h"
#include "compiler/frontends/vhlo/tensors.h"
#include "hlo/ir/ops.h"
#include "mlir/AsmParser/AsmParser.h"

namespace graphcc::vhlo {
namespace {

using mlir::Attribute;
using mlir::Type;

constexpr uint64_t kMaxIntegerWidth = 999;  // As in text.

// Arguments are evaluated in any order, so at most one of them may read a field.
template <typename Kind, typename... Parts>
auto Make(Fields& in, const Parts&... parts) -> decltype(Kind::get(in.context(), parts...)) {
  if (!in.ok()) return nullptr;
  return Kind::get(in.context(), parts...);
}

llvm::SmallVector<int64_t> ReadIntegers(Fields& in) {
  return in.List([&] { return in.SignedNumber(); });
}

llvm::ArrayRef<char> ReadRawData(Fields& in) {
  const llvm::StringRef bytes = in.Blob();
  return {bytes.data(), bytes.size()};
}

llvm::APInt ReadBits(Fields& in, unsigned width) {
  llvm::SmallVector<uint64_t> words;
  if (width > 64) {
    words = in.List([&]() -> uint64_t { return in.SignedNumber(); });
  } else {
    words.push_back(width > 8 ? in.SignedNumber() : in.Byte());
  }
  return words.empty() ? llvm::APInt::getZero(width) : llvm::APInt(width, words);
}

llvm::APFloat ReadReal(Fields& in, const llvm::fltSemantics& semantics) {
  return {semantics, ReadBits(in, llvm::APFloat::getSizeInBits(semantics))};
}

// Types.

template <typename Kind>
Type ReadPlain(Fields& in) {
  return Make<Kind>(in);
}

Type ReadIntegerType(Fields& in) {
  const uint64_t number = in.Number();
  const uint64_t width = number / 4;
  const uint64_t sign = number % 4;
  if (!in.Expect(width <= kMaxIntegerWidth && sign <= mlir::IntegerType::Unsigned,
                 "an integer type is invalid")) {
    return nullptr;
  }
  return Make<mlir::IntegerType>(in, width, mlir::IntegerType::SignednessSemantics(sign));
}

Type ReadComplex(Fields& in) {
  const Type part = in.Type();
  if (!in.Expect(part && part.isIntOrFloat(), "a complex type is invalid")) return nullptr;
  return mlir::ComplexType::get(part);
}

Type ReadElementType(Fields& in) {
  const Type element = in.Type();
  in.Expect(element && mlir::TensorType::isValidElementType(element), "a tensor type is invalid");
  return element;
}

Type ReadTensor(Fields& in) {
  const auto shape = ReadIntegers(in);
  const Type element = ReadElementType(in);
  const auto is_size = [](int64_t size) { return size >= 0 || mlir::ShapedType::isDynamic(size); };
  if (!in.Expect(llvm::all_of(shape, is_size), "a dimension is negative")) return nullptr;
  return mlir::RankedTensorType::get(shape, element);
}

Type ReadEncodedTensor(Fields& in) {
  const Attribute encoding = in.Attribute();
  auto tensor = mlir::cast_or_null<mlir::RankedTensorType>(ReadTensor(in));
  return tensor ? tensor.cloneWithEncoding(encoding) : nullptr;
}

Type ReadUnrankedTensor(Fields& in) {
  const Type element = ReadElementType(in);
  return in.ok() ? mlir::UnrankedTensorType::get(element) : nullptr;
}

Type ReadFunction(Fields& in) {
  const auto inputs = in.Types();
  return Make<mlir::FunctionType>(in, inputs, in.Types());
}

template <typename Kind>
Type ReadAggregate(Fields& in) {
  return Make<Kind>(in, in.Types());
}

Type RefuseQuantized(Fields& in) {
  in.Refuse("quantized tensor types are not supported");
  return nullptr;
}

template <unsigned kWidth, auto kSign = mlir::IntegerType::Signless>
Type ReadFixedInteger(Fields& in) {
  return Make<mlir::IntegerType>(in, kWidth, kSign);
}

// Attributes.

template <typename Kind, std::optional<decltype(Kind().getValue())> (*kSymbolize)(uint32_t)>
Attribute ReadEnum(Fields& in) {
  const uint64_t number = in.Number();
  const auto value = number <= UINT32_MAX ? kSymbolize(number) : std::nullopt;
  in.Expect(value.has_value(), "an enumeration has the unknown value " + llvm::Twine(number));
  return value ? Make<Kind>(in, *value) : nullptr;
}

Attribute ReadUnit(Fields& in) { return Make<mlir::UnitAttr>(in); }

Attribute ReadBoolean(Fields& in) { return Make<mlir::BoolAttr>(in, in.Number() != 0); }

Attribute ReadInteger(Fields& in) {
  const Type type = in.Type();
  if (!in.Expect(type && type.isIntOrIndex(), "an integer has another type")) return nullptr;
  const unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  return mlir::IntegerAttr::get(type, ReadBits(in, width));
}

Attribute ReadFloat(Fields& in) {
  auto type = in.Type<mlir::FloatType>();
  return type ? mlir::FloatAttr::get(type, ReadReal(in, type.getFloatSemantics())) : nullptr;
}

Attribute ReadString(Fields& in) { return in.String(); }

Attribute ReadTypedString(Fields& in) {
  const Attribute text = in.String();
  in.Type();
  return text;
}

Attribute ReadFlatSymbol(Fields& in) {
  const auto name = in.Attribute<mlir::StringAttr>();
  return name ? mlir::FlatSymbolRefAttr::get(name) : nullptr;
}

Attribute ReadSymbol(Fields& in) {
  const auto root = in.Attribute<mlir::StringAttr>();
  const auto path = in.List([&] { return in.Attribute<mlir::FlatSymbolRefAttr>(); });
  return in.ok() ? mlir::SymbolRefAttr::get(root, path) : nullptr;
}

Attribute ReadTypeAttribute(Fields& in) {
  const Type type = in.Type();
  return type ? mlir::TypeAttr::get(type) : nullptr;
}

Attribute ReadArray(Fields& in) {
  return Make<mlir::ArrayAttr>(in, in.List([&] { return in.Attribute(); }));
}

Attribute ReadDictionary(Fields& in) {
  mlir::NamedAttrList entries;
  in.Repeat(in.Number(), [&] {
    const auto name = in.Attribute<mlir::StringAttr>();
    const Attribute value = in.Attribute();
    if (in.Expect(name && !name.empty(), "an attribute has no name")) entries.append(name, value);
  });
  if (!in.Expect(!entries.findDuplicate(), "two attributes have one name")) return nullptr;
  return entries.getDictionary(in.context());
}

Attribute ReadElements(Fields& in) {
  const auto type = in.Type<mlir::RankedTensorType>();
  const llvm::ArrayRef<char> bytes = ReadRawData(in);
  if (!in.ok()) return nullptr;
  if (const Attribute elements = DecodeTensor(type, bytes, in.owner())) return elements;
  in.Expect(false, "cannot read " + llvm::Twine(bytes.size()) + " bytes as a constant of type " +
                       hlo::FormatType(type));
  return nullptr;
}

Attribute ReadDenseArray(Fields& in) {
  const Type element = in.Type();
  const uint64_t size = in.Number();
  const llvm::ArrayRef<char> bytes = ReadRawData(in);
  const unsigned width = element && element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  const bool is_valid = width == 1 ? llvm::all_of(bytes, [](uint8_t byte) { return byte <= 1; })
                                   : width > 0 && width % 8 == 0;
  in.Expect(is_valid && size <= bytes.size() && size * llvm::divideCeil(width, 8) == bytes.size(),
            "an array is invalid");
  return Make<mlir::DenseArrayAttr>(in, element, size, bytes);
}

Attribute ReadAlias(Fields& in) {
  const auto output_path = ReadIntegers(in);
  const int64_t operand = in.SignedNumber();
  return Make<hlo::OutputOperandAliasAttr>(in, output_path, operand, ReadIntegers(in));
}

Attribute ReadBounds(Fields& in) { return Make<hlo::BoundsAttr>(in, ReadIntegers(in)); }

Attribute ReadAccuracy(Fields& in) {
  const llvm::APFloat absolute = ReadReal(in, llvm::APFloat::IEEEdouble());
  const llvm::APFloat relative = ReadReal(in, llvm::APFloat::IEEEdouble());
  const int64_t ulps = in.SignedNumber();
  const auto mode = in.Attribute<hlo::ResultAccuracyModeAttr>();
  return Make<hlo::ResultAccuracyAttr>(in, absolute, relative, ulps, mode);
}

// Locations.

Attribute ReadUnknownLocation(Fields& in) { return Make<mlir::UnknownLoc>(in); }

Attribute ReadCallSite(Fields& in) {
  const mlir::Location callee = in.Location();
  return mlir::CallSiteLoc::get(callee, in.Location());
}

Attribute ReadNamedLocation(Fields& in) {
  const auto name = in.Attribute<mlir::StringAttr>();
  return name ? mlir::NameLoc::get(name, in.Location()) : nullptr;
}

Attribute ReadFusedLocation(Fields& in) {
  const auto parts = in.List([&] { return in.Location(); });
  return mlir::LocationAttr(mlir::FusedLoc::get(in.context(), parts));
}

Attribute ReadAnnotatedLocation(Fields& in) {
  const Attribute location = ReadFusedLocation(in);
  in.Number();  // The annotation, which only its producer understands.
  return location;
}

Attribute ReadPosition(Fields& in) {
  const auto file = in.Attribute<mlir::StringAttr>();
  const uint64_t line = in.Number();
  const uint64_t column = in.Number();
  return file ? mlir::FileLineColLoc::get(file, line, column) : nullptr;
}

// Up to four numbers. Messages only give the start, which is the first two.
Attribute ReadRange(Fields& in) {
  const auto file = in.Attribute<mlir::StringAttr>();
  auto numbers = in.List([&] { return in.Number(); });
  numbers.resize(2);
  return file ? mlir::FileLineColLoc::get(file, numbers[0], numbers[1]) : nullptr;
}

// The codes.

template <typename Value>
struct Code {
  uint64_t number;
  Value (*read)(Fields&);
};

constexpr Code<Attribute> kBuiltinAttributes[] = {
    {0, ReadArray},          {1, ReadDictionary},
    {2, ReadString},         {3, ReadTypedString},
    {4, ReadFlatSymbol},     {5, ReadSymbol},
    {6, ReadTypeAttribute},  {7, ReadUnit},
    {8, ReadInteger},        {9, ReadFloat},
    {10, ReadCallSite},      {11, ReadPosition},
    {12, ReadFusedLocation}, {13, ReadAnnotatedLocation},
    {14, ReadNamedLocation}, {15, ReadUnknownLocation},
    {17, ReadDenseArray},    {18, ReadElements},
    {22, ReadRange},
};

constexpr Code<Type> kBuiltinTypes[] = {
    {0, ReadIntegerType},
    {1, ReadPlain<mlir::IndexType>},
    {2, ReadFunction},
    {3, ReadPlain<mlir::BFloat16Type>},
    {4, ReadPlain<mlir::Float16Type>},
    {5, ReadPlain<mlir::Float32Type>},
    {6, ReadPlain<mlir::Float64Type>},
    {9, ReadComplex},
    {12, ReadPlain<mlir::NoneType>},
    {13, ReadTensor},
    {14, ReadEncodedTensor},
    {15, ReadAggregate<mlir::TupleType>},
    {18, ReadUnrankedTensor},
    // Older releases of MLIR store these as text.
    {21, ReadPlain<mlir::FloatTF32Type>},
    {22, ReadPlain<mlir::Float8E5M2Type>},
    {23, ReadPlain<mlir::Float8E4M3Type>},
    {24, ReadPlain<mlir::Float8E4M3FNType>},
    {25, ReadPlain<mlir::Float8E5M2FNUZType>},
    {26, ReadPlain<mlir::Float8E4M3FNUZType>},
    {27, ReadPlain<mlir::Float8E4M3B11FNUZType>},
    {28, ReadPlain<mlir::Float8E3M4Type>},
    {29, ReadPlain<mlir::Float4E2M1FNType>},
    {30, ReadPlain<mlir::Float6E2M3FNType>},
    {31, ReadPlain<mlir::Float6E3M2FNType>},
    {32, ReadPlain<mlir::Float8E8M0FNUType>},
};

constexpr Code<Attribute> kVhloAttributes[] = {
    {1, ReadArray},
    {2, ReadBoolean},
    {3, ReadEnum<hlo::ComparisonDirectionAttr, hlo::symbolizeComparisonDirection>},
    {4, ReadEnum<hlo::ComparisonTypeAttr, hlo::symbolizeComparisonType>},
    {5, ReadEnum<hlo::CustomCallApiVersionAttr, hlo::symbolizeCustomCallApiVersion>},
    {6, ReadDictionary},
    {7, ReadEnum<hlo::FftTypeAttr, hlo::symbolizeFftType>},
    {8, ReadFloat},
    {9, ReadInteger},
    {10, ReadAlias},
    {11, ReadEnum<hlo::PrecisionAttr, hlo::symbolizePrecision>},
    {12, ReadEnum<hlo::RngAlgorithmAttr, hlo::symbolizeRngAlgorithm>},
    {13, ReadEnum<hlo::RngDistributionAttr, hlo::symbolizeRngDistribution>},
    {14, ReadString},
    {15, ReadElements},
    {16, ReadEnum<hlo::TransposeKindAttr, hlo::symbolizeTransposeKind>},
    {17, ReadTypeAttribute},
    {18, ReadBounds},
    {19, ReadEnum<hlo::ResultAccuracyModeAttr, hlo::symbolizeResultAccuracyMode>},
    {20, ReadAccuracy},
};

constexpr Code<Type> kVhloTypes[] = {
    {0, ReadFixedInteger<1>},
    {1, ReadComplex},
    {2, ReadPlain<mlir::BFloat16Type>},
    {3, ReadPlain<mlir::Float16Type>},
    {4, ReadPlain<mlir::Float32Type>},
    {5, ReadPlain<mlir::Float64Type>},
    {6, ReadPlain<mlir::Float8E4M3FNType>},
    {7, ReadPlain<mlir::Float8E5M2Type>},
    {8, ReadFunction},
    {9, ReadPlain<mlir::IndexType>},
    {10, ReadFixedInteger<4>},
    {11, ReadFixedInteger<8>},
    {12, ReadFixedInteger<16>},
    {13, ReadFixedInteger<32>},
    {14, ReadFixedInteger<64>},
    {15, ReadFixedInteger<4, mlir::IntegerType::Unsigned>},
    {16, ReadFixedInteger<8, mlir::IntegerType::Unsigned>},
    {17, ReadFixedInteger<16, mlir::IntegerType::Unsigned>},
    {18, ReadFixedInteger<32, mlir::IntegerType::Unsigned>},
    {19, ReadFixedInteger<64, mlir::IntegerType::Unsigned>},
    {20, ReadTensor},
    {21, ReadEncodedTensor},
    {22, ReadPlain<hlo::TokenType>},
    {23, ReadAggregate<mlir::TupleType>},
    {24, RefuseQuantized},
    {25, ReadUnrankedTensor},
    {27, ReadPlain<mlir::Float8E4M3FNUZType>},
    {28, ReadPlain<mlir::Float8E5M2FNUZType>},
    {29, ReadPlain<mlir::Float8E4M3B11FNUZType>},
    {30, RefuseQuantized},
    {31, ReadFixedInteger<2>},
    {32, ReadFixedInteger<2, mlir::IntegerType::Unsigned>},
    {33, ReadPlain<mlir::NoneType>},
    {34, ReadPlain<mlir::FloatTF32Type>},
    {35, ReadPlain<mlir::Float8E4M3Type>},
    {36, ReadPlain<mlir::Float8E3M4Type>},
    {37, ReadPlain<mlir::Float4E2M1FNType>},
    {38, ReadPlain<mlir::Float6E2M3FNType>},
    {39, ReadPlain<mlir::Float6E3M2FNType>},
    {40, ReadPlain<mlir::Float8E8M0FNUType>},
    {42, ReadAggregate<hlo::FutureType>},
};

template <typename Value>
struct Encoding {
  llvm::StringLiteral noun;
  llvm::ArrayRef<Code<Value>> builtin;
  llvm::ArrayRef<Code<Value>> vhlo;
  Value (*parse)(llvm::StringRef, mlir::MLIRContext*);
};

constexpr Encoding<Attribute> kAttributes = {
    "attribute", kBuiltinAttributes, kVhloAttributes,
    [](llvm::StringRef text, mlir::MLIRContext* in) { return mlir::parseAttribute(text, in); }};
constexpr Encoding<Type> kTypes = {
    "type", kBuiltinTypes, kVhloTypes,
    [](llvm::StringRef text, mlir::MLIRContext* in) { return mlir::parseType(text, in); }};

template <typename Value>
Value ReadText(Fields& in, const Encoding<Value>& encoding) {
  const llvm::StringRef text = in.TerminatedString();
  if (const std::string excess = FindExcessInText(text); !excess.empty()) in.Refuse(excess);
  if (!in.ok()) return nullptr;
  const mlir::ScopedDiagnosticHandler hold(
      in.context(), [&](mlir::Diagnostic& error) { in.Expect(false, error.str()); });
  const Value value = encoding.parse(text, in.context());
  in.Expect(value != nullptr, "the text of an attribute or a type is invalid");
  return value;
}

template <typename Value>
Value Read(const Entry& entry, Fields& in, const Encoding<Value>& encoding) {
  if (entry.is_text) return ReadText(in, encoding);
  if (entry.dialect != "builtin" && entry.dialect != "vhlo") {
    in.Refuse("the " + encoding.noun + "s of the dialect '" + entry.dialect +
              "' are not supported");
    return nullptr;
  }
  const uint64_t number = in.Number();
  for (const Code<Value>& code : entry.dialect == "vhlo" ? encoding.vhlo : encoding.builtin) {
    if (code.number == number) return code.read(in);
  }
  in.Refuse("the " + encoding.noun + " with code " + llvm::Twine(number) + " is not supported");
  return nullptr;
}

}  // namespace

void DecodeEntry(const Entry& entry, Fields& in, Attribute& out) {
  if (entry.dialect == "sdy") {  // Shardings are dropped, whatever their version.
    in.Bytes(in.size());
    out = ReadUnit(in);
  } else {
    out = Read(entry, in, kAttributes);
  }
}

void DecodeEntry(const Entry& entry, Fields& in, Type& out) { out = Read(entry, in, kTypes); }

}  // namespace graphcc::vhlo
