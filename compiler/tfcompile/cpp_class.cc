#include "compiler/tfcompile/cpp_class.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "compiler/element_types.h"
#include "hlo/ir/types.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::tfcompile {
namespace {

// In the order of tf::Role.
constexpr llvm::StringLiteral kRoleWords[] = {"feed", "fetch", "variable"};
constexpr llvm::StringLiteral kPrefixes[] = {"feed_", "fetch_", "param_"};

std::string Describe(tf::Role role, llvm::StringRef name) {
  return (kRoleWords[static_cast<int>(role)] + " '" + name + "'").str();
}

std::optional<std::string> CppType(mlir::Type element) {
  if (element.isInteger(1)) return "bool";
  const bool is_whole_bytes = element.isInteger() && element.getIntOrFloatBitWidth() >= 8;
  if (!is_whole_bytes && !element.isF32() && !element.isF64()) return std::nullopt;
  return ExternalTypeOf(element).c_type.str();
}

std::string NameOf(const tf::Origin& origin, Naming naming) {
  const bool is_variable = origin.role == tf::Role::kVariable;
  if (naming == Naming::kAsInConfig) {
    return is_variable && origin.name.empty() ? origin.node : origin.name;
  }
  std::string name = is_variable ? origin.node : origin.name;
  std::ranges::replace(name, '/', '_');
  return kPrefixes[static_cast<int>(origin.role)].str() + name;
}

llvm::Expected<Buffer> DescribeBuffer(const Port& port, const tf::Origin& origin, Naming naming) {
  const std::string name = NameOf(origin, naming);
  if (naming == Naming::kAsInConfig && !name.empty() && !IsIdentifier(name)) {
    return llvm::createStringError(Describe(origin.role, name) +
                                   " needs a name in the config that is a C++ identifier");
  }
  const std::string subject =
      Describe(origin.role, port.name) + " is " + hlo::FormatType(port.type);
  std::optional<std::string> cpp_type = CppType(port.type.getElementType());
  if (!cpp_type) {
    return llvm::createStringError(subject + ", which the class has no C++ type for; cast it in " +
                                   "the graph, or use 'graphcc compile'");
  }
  if (hlo::ByteSize(port.type) > std::numeric_limits<int>::max()) {
    return llvm::createStringError(subject + ", but the class counts bytes in an int; use " +
                                   "'graphcc compile'");
  }
  return Buffer{origin.role, name, port.type, *cpp_type, port.paired_with};
}

// The methods of "x" are arg_x, arg_x_data, arg_x_size and arg_x_count.
llvm::Error CheckMethodsDiffer(llvm::ArrayRef<Buffer> buffers) {
  const auto clash = [](const Buffer& first, const Buffer& second) {
    return llvm::createStringError(Describe(first.role, first.name) + " and " +
                                   Describe(second.role, second.name) +
                                   " would have methods of the same name; rename one");
  };
  std::map<std::pair<tf::Role, std::string>, const Buffer*> by_name;
  for (const Buffer& buffer : buffers) {
    if (buffer.name.empty()) continue;
    auto [holder, is_new] = by_name.try_emplace({buffer.role, buffer.name}, &buffer);
    if (!is_new) return clash(*holder->second, buffer);
  }
  for (const Buffer& buffer : buffers) {
    const auto [stem, suffix] = llvm::StringRef(buffer.name).rsplit('_');
    const bool is_overload = buffer.IndexCount() > 0;
    if (suffix != "data" && (is_overload || (suffix != "size" && suffix != "count"))) continue;
    auto other = by_name.find({buffer.role, stem.str()});
    if (other != by_name.end()) return clash(*other->second, buffer);
  }
  return llvm::Error::success();
}

llvm::Error DescribeSide(const Model& model, llvm::ArrayRef<Port> ports,
                         tf::Origin (*origin_of)(const Model&, size_t), Naming naming,
                         std::vector<Buffer>& buffers) {
  for (auto [i, port] : llvm::enumerate(ports)) {
    llvm::Expected<Buffer> buffer = DescribeBuffer(port, origin_of(model, i), naming);
    if (!buffer) return buffer.takeError();
    buffers.push_back(std::move(*buffer));
  }
  return CheckMethodsDiffer(buffers);
}

}  // namespace

bool IsIdentifier(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) &&
         llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

llvm::Expected<ClassName> ClassName::Parse(llvm::StringRef text) {
  llvm::StringRef relative = text;
  relative.consume_front("::");
  ClassName parsed;
  for (llvm::StringRef part : llvm::split(relative, "::")) {
    if (!IsIdentifier(part)) {
      return llvm::createStringError("--cpp_class '" + text +
                                     "' must be C++ identifiers joined by '::'");
    }
    parsed.namespaces.push_back(part.str());
  }
  parsed.name = parsed.namespaces.back();
  parsed.namespaces.pop_back();
  return parsed;
}

std::string ClassName::Mangled() const {
  std::string mangled = "xla_";
  for (const std::string& part : namespaces) mangled += std::to_string(part.size()) + part;
  return mangled + std::to_string(name.size()) + name;
}

int64_t Buffer::IndexCount() const {
  return type.getRank() == 1 && type.getDimSize(0) == 1 ? 0 : type.getRank();
}

llvm::Expected<Buffers> DescribeBuffers(const Model& model, Naming naming) {
  const Signature signature = model.GetSignature();
  Buffers buffers;
  if (auto error = DescribeSide(model, signature.inputs, tf::InputOrigin, naming, buffers.args)) {
    return error;
  }
  if (auto error =
          DescribeSide(model, signature.outputs, tf::OutputOrigin, naming, buffers.results)) {
    return error;
  }
  return buffers;
}

}  // namespace graphcc::tfcompile
