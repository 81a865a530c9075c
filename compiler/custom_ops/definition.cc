#include "compiler/custom_ops/definition.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

namespace graphcc::custom_ops {
namespace {

constexpr size_t kDigestDigits = 8;

template <typename Item>
const Item* FindNamed(const std::vector<Item>& items, llvm::StringRef name) {
  const auto found = llvm::find_if(items, [&](const Item& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

// Built kernels hold the digest of this text, so it must stay the same in every release.
std::string Contract(const Definition& op) {
  std::string text = op.stateful ? "stateful;" : "";
  const auto add = [&](const char* role, const Tensor& tensor) {
    text += role + tensor.name + ":" + tensor.type;
    text += (tensor.shape ? FormatShape(*tensor.shape) : "") + ";";
  };
  for (const TypeVariable& variable : op.type_variables) {
    text += "type " + variable.name + ":" + llvm::join(variable.types, ",") + ";";
  }
  for (const Tensor& input : op.inputs) add("input ", input);
  for (const Tensor& output : op.outputs) add("output ", output);
  for (const Attribute& attribute : op.attributes) {
    text += "attribute " + attribute.name + ":" + attribute.TypeName() + ";";
  }
  return text;
}

}  // namespace

bool IsName(llvm::StringRef text) {
  return !text.empty() && llvm::isAlpha(text.front()) &&
         llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

std::string FormatShape(const std::vector<Dimension>& shape) {
  const auto spell = [](const Dimension& item) { return item.text + (item.is_rest ? "..." : ""); };
  return "[" + llvm::join(llvm::map_range(shape, spell), ",") + "]";
}

bool Dimension::IsName() const { return !is_rest && custom_ops::IsName(text); }

std::string Attribute::TypeName() const {
  constexpr const char* kNames[] = {"int", "float", "bool", "string"};
  const std::string element = kNames[static_cast<size_t>(kind)];
  return is_list ? "list(" + element + ")" : element;
}

const TypeVariable* Definition::FindTypeVariable(llvm::StringRef wanted) const {
  return FindNamed(type_variables, wanted);
}

const Attribute* Definition::FindAttribute(llvm::StringRef wanted) const {
  return FindNamed(attributes, wanted);
}

std::vector<std::string> Definition::NamedDimensions() const {
  std::vector<std::string> names;
  for (const Tensor& input : inputs) {
    if (!input.shape) continue;
    for (const Dimension& dimension : *input.shape) {
      if (dimension.IsName() && FindAttribute(dimension.text) == nullptr &&
          !llvm::is_contained(names, dimension.text)) {
        names.push_back(dimension.text);
      }
    }
  }
  return names;
}

std::string Definition::KernelSymbol(llvm::StringRef backend) const {
  const auto digest = llvm::MD5::hash(llvm::arrayRefFromStringRef(Contract(*this))).digest();
  return name + "_" + backend.str() + "_" + digest.substr(0, kDigestDigits).str();
}

}  // namespace graphcc::custom_ops
