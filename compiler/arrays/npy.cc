// A file is a magic string, two version bytes, the header's length, the header, and the elements.
// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }

#include "compiler/arrays/npy.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/element_types.h"
#include "compiler/frontends/limits.h"
#include "hlo/ir/types.h"
#include "hlo/literal/rearrange.h"
#include "llvm/Support/Endian.h"

namespace graphcc {
namespace {

constexpr llvm::StringLiteral kMagic = "\x93NUMPY";
constexpr size_t kVersionBytes = 2;
constexpr size_t kMaxHeaderBytes = 1 << 17;
constexpr size_t kDataAlignment = 64;

struct Header {
  bool big_endian = false;
  char kind = 0;
  int64_t element_bytes = 0;
  bool fortran_order = false;
  llvm::SmallVector<int64_t> shape;
};

// The text that follows 'key': in the dictionary.
llvm::StringRef ValueOf(llvm::StringRef dictionary, llvm::StringRef key) {
  return dictionary.split(key).second.ltrim("'\": ");
}

// Takes the header off the front of `content`.
std::optional<Header> ConsumeHeader(llvm::StringRef& content) {
  if (!content.consume_front(kMagic) || content.size() < kVersionBytes + 4) return std::nullopt;
  bool short_length = content[0] == 1;
  const char* length_field = content.data() + kVersionBytes;
  size_t length = short_length ? llvm::support::endian::read16le(length_field)
                               : llvm::support::endian::read32le(length_field);
  content = content.drop_front(kVersionBytes + (short_length ? 2 : 4));
  if (content.size() < length) return std::nullopt;
  llvm::StringRef dictionary = content.take_front(length);
  content = content.drop_front(length);

  Header header;
  llvm::StringRef dtype = ValueOf(dictionary, "descr");
  header.big_endian = dtype.starts_with(">");
  dtype = dtype.ltrim("<>|=");
  if (dtype.empty()) return std::nullopt;
  header.kind = dtype.front();
  dtype = dtype.drop_front();
  dtype.consumeInteger(10, header.element_bytes);  // Objects and records have no size.
  header.fortran_order = ValueOf(dictionary, "fortran_order").starts_with("True");

  llvm::StringRef shape = ValueOf(dictionary, "shape");
  if (!shape.consume_front("(")) return std::nullopt;
  for (shape = shape.ltrim(); !shape.starts_with(")"); shape = shape.ltrim("L, ")) {
    if (shape.consumeInteger(10, header.shape.emplace_back())) return std::nullopt;
  }
  if (header.shape.size() > kMaxRank) return std::nullopt;  // That is NumPy's limit too.
  return header;
}

std::string NumpyName(char kind, int64_t element_bytes) {
  std::string bits = std::to_string(static_cast<uint64_t>(element_bytes) * 8);
  return llvm::StringSwitch<std::string>(llvm::StringRef(&kind, 1))
      .Case("b", "bool")
      .Case("i", "int" + bits)
      .Case("u", "uint" + bits)
      .Case("f", "float" + bits)
      .Case("c", "complex" + bits)
      .Case("V", "void" + bits)
      .Default("non-numeric");
}

std::string Describe(char kind, int64_t element_bytes, llvm::ArrayRef<int64_t> shape) {
  auto sizes = llvm::map_range(shape, [](int64_t size) {
    return mlir::ShapedType::isDynamic(size) ? "?" : std::to_string(size);
  });
  return NumpyName(kind, element_bytes) + "[" + llvm::join(sizes, ",") + "]";
}

bool IsFourBit(mlir::Type element) { return element.isInteger(4); }

llvm::Error CheckType(const Header& header, mlir::RankedTensorType type) {
  mlir::Type element = type.getElementType();
  char kind = ExternalTypeOf(element).numpy_kind;
  int64_t bytes = hlo::ElementBytes(element);
  // These are the other ways in which np.save writes the types of the ml_dtypes package.
  bool kind_fits = header.kind == kind || (header.kind == 'V' && IsFourBit(element)) ||
                   (header.kind == 'f' && mlir::isa<mlir::Float8E5M2Type>(element));
  bool shape_fits =
      llvm::all_of(header.shape, [](int64_t size) { return size >= 0; }) &&
      succeeded(mlir::verifyCompatibleShape(header.shape, type.getShape())) &&
      hlo::IsTensorOf(mlir::RankedTensorType::get(header.shape, element), hlo::IsElementType);
  if (kind_fits && header.element_bytes == bytes && shape_fits) {
    return llvm::Error::success();
  }
  return llvm::createStringError("is " + Describe(header.kind, header.element_bytes, header.shape) +
                                 ", but the model takes " + hlo::FormatType(type) +
                                 ", which in NumPy is " + Describe(kind, bytes, type.getShape()));
}

llvm::Error Damaged(llvm::Error cause) {
  return llvm::createStringError("is damaged: " + toString(std::move(cause)));
}

llvm::Error CheckSize(int64_t bytes, int64_t needed) {
  if (bytes == needed) return llvm::Error::success();
  if (bytes > needed) {
    return llvm::createStringError("has more than its " + llvm::Twine(needed) + " bytes of data");
  }
  return llvm::createStringError("has " + llvm::Twine(bytes) + " bytes of data, not " +
                                 llvm::Twine(needed));
}

void SwapBytes(llvm::MutableArrayRef<char> bytes, int64_t width) {
  for (char* number = bytes.begin(); number != bytes.end(); number += width) {
    std::reverse(number, number + width);
  }
}

// Compiled code relies on the spare bits of booleans and 4-bit integers.
llvm::Error SetSpareBits(llvm::MutableArrayRef<char> bytes, mlir::Type element, bool opaque) {
  if (hlo::IsBoolean(element)) {
    for (char& byte : bytes) byte = static_cast<char>(byte != 0);
  } else if (IsFourBit(element)) {
    for (char& byte : bytes) {
      auto value =
          static_cast<char>(element.isUnsignedInteger() ? byte & 0xF : llvm::SignExtend32<4>(byte));
      if (value != byte && !opaque) {
        return llvm::createStringError("holds a value that does not fit in 4 bits");
      }
      byte = value;
    }
  }
  return llvm::Error::success();
}

hlo::Literal FromFortranOrder(const hlo::Literal& array) {
  auto stored = array.type().clone(llvm::to_vector(llvm::reverse(array.shape())));
  auto permutation = llvm::to_vector(llvm::reverse(llvm::seq<int64_t>(stored.getRank())));
  return hlo::Transpose(array.WithType(stored), permutation);
}

}  // namespace

bool IsNpy(llvm::StringRef content) { return content.starts_with(kMagic); }

llvm::Expected<hlo::Literal> DecodeNpy(const ReadPrefix& read, mlir::TensorType wanted) {
  llvm::Expected<std::string> file = read(kMaxHeaderBytes);
  if (!file) return Damaged(file.takeError());
  llvm::StringRef content = *file;
  std::optional<Header> header = ConsumeHeader(content);
  if (!header) return llvm::createStringError("is not in NumPy's .npy format");
  const size_t header_bytes = file->size() - content.size();
  const llvm::SmallVector<int64_t> any_sizes(header->shape.size(), mlir::ShapedType::kDynamic);
  mlir::RankedTensorType type =
      wanted.clone(wanted.hasRank() ? wanted.getShape() : llvm::ArrayRef(any_sizes));
  if (llvm::Error error = CheckType(*header, type)) return error;
  type = mlir::RankedTensorType::get(header->shape, type.getElementType());
  // One byte more reaches the file's end, where an archive checks its checksum.
  file = read(header_bytes + hlo::ByteSize(type) + 1);
  if (!file) return Damaged(file.takeError());
  content = llvm::StringRef(*file).substr(header_bytes);
  if (llvm::Error error = CheckSize(std::ssize(content), hlo::ByteSize(type))) return error;
  mlir::Type element = type.getElementType();
  hlo::MutableLiteral array(type);
  llvm::copy(content, array.bytes().begin());
  if (header->big_endian) SwapBytes(array.bytes(), hlo::ElementBytes(hlo::ComponentType(element)));
  if (llvm::Error error = SetSpareBits(array.bytes(), element, header->kind == 'V')) return error;
  hlo::Literal result = std::move(array).Finish();
  return header->fortran_order ? FromFortranOrder(result) : result;
}

std::string EncodeNpy(const hlo::Literal& array) {
  std::string dictionary = "{'descr': '<";
  dictionary += ExternalTypeOf(array.element_type()).numpy_kind;
  dictionary += std::to_string(hlo::ElementBytes(array.element_type()));
  dictionary += "', 'fortran_order': False, 'shape': (";
  for (int64_t size : array.shape()) dictionary += std::to_string(size) + ",";
  dictionary += ")}";

  std::string content = kMagic.str() + std::string{1, 0, 0, 0};  // Version 1.0, and the length.
  size_t start = content.size();
  content += dictionary;
  content.resize(llvm::alignTo(content.size() + 1, kDataAlignment), ' ');
  content.back() = '\n';
  llvm::support::endian::write16le(&content[start - 2], content.size() - start);
  content.append(array.bytes().begin(), array.bytes().end());
  return content;
}

}  // namespace graphcc
