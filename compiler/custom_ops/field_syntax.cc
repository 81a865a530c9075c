#include "compiler/custom_ops/field_syntax.h"

#include <optional>
#include <string>

#include "compiler/dimension_expression.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace graphcc::custom_ops {
namespace {

using llvm::createStringError;
using llvm::StringRef;
using Kind = Attribute::Kind;
using Scalars = std::vector<Attribute::Scalar>;

// The evaluator recurses into brackets.
constexpr size_t kMaxExpressionBytes = 256;

// What "[a, f(b, c)]" holds between its outermost commas.
std::optional<std::vector<StringRef>> SplitList(StringRef text) {
  text = text.trim();
  if (!text.consume_front("[") || !text.consume_back("]")) return std::nullopt;
  std::vector<StringRef> items;
  if (text.trim().empty()) return items;
  size_t start = 0;
  int64_t depth = 0;
  for (auto [i, c] : llvm::enumerate(text)) {
    depth += (c == '(') - (c == ')');
    if (c != ',' || depth != 0) continue;
    items.push_back(text.slice(start, i).trim());
    start = i + 1;
  }
  items.push_back(text.substr(start).trim());
  return items;
}

// A sound expression may divide by zero or overflow for some values, so this tries several.
bool IsExpression(StringRef text) {
  return text.size() <= kMaxExpressionBytes && llvm::any_of(llvm::seq(4), [&](int64_t step) {
           DimensionValues values;
           for (const StringRef name : VariablesIn(text)) {
             values.emplace(name, 1 + step * (1 + std::ssize(values)));
           }
           return EvaluateDimension(text, values).has_value();
         });
}

std::optional<Attribute::Scalar> ParseNumberOrBool(StringRef text, Kind kind) {
  if (int64_t value = 0; kind == Kind::kInt && llvm::to_integer(text, value, 10)) return value;
  if (double value = 0; kind == Kind::kFloat && !text.empty() && llvm::to_float(text, value)) {
    return value;
  }
  if (kind == Kind::kBool && (text == "true" || text == "false")) return text == "true";
  return std::nullopt;
}

std::optional<Scalars> ParseStrings(StringRef text, bool is_list) {
  if (!is_list) return Scalars{text.str()};
  const auto strings = llvm::expectedToOptional(llvm::json::parse<std::vector<std::string>>(text));
  if (!strings) return std::nullopt;
  return Scalars(strings->begin(), strings->end());
}

std::optional<Scalars> ParseScalars(StringRef text, const Attribute& attribute) {
  if (attribute.kind == Kind::kString) return ParseStrings(text, attribute.is_list);
  const auto items = attribute.is_list ? SplitList(text) : std::vector{text.trim()};
  if (!items) return std::nullopt;
  Scalars values;
  for (const StringRef item : *items) {
    const auto value = ParseNumberOrBool(item, attribute.kind);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

}  // namespace

llvm::Expected<std::vector<Dimension>> ParseShape(StringRef text) {
  const auto items = SplitList(text);
  if (!items) return createStringError("'" + text + "' is no shape, such as [] or [batch, 2 * n]");
  std::vector<Dimension> shape;
  for (const StringRef item : *items) {
    if (llvm::is_contained({"-1", "?", "None"}, item)) {
      return createStringError("a dimension of any size has a name, such as n, in place of '" +
                               item + "'");
    }
    StringRef rest = item;
    const bool is_rest = rest.consume_back("...");
    if (is_rest ? !rest.empty() && !IsName(rest) : !IsExpression(item)) {
      return createStringError("'" + item + "' is no dimension, such as 3, n, 2 * n + 1, " +
                               "floordiv(n, 2) or batch...");
    }
    shape.push_back({rest.str(), is_rest});
    std::erase_if(shape.back().text, llvm::isSpace);
  }
  return shape;
}

llvm::Error ParseAttributeType(StringRef text, Attribute& attribute) {
  for (const bool is_list : {false, true}) {
    for (const Kind kind : {Kind::kInt, Kind::kFloat, Kind::kBool, Kind::kString}) {
      attribute.kind = kind;
      attribute.is_list = is_list;
      if (attribute.TypeName() == text) return llvm::Error::success();
    }
  }
  return createStringError("an attribute's type is int, float, bool, string, or a list of one " +
                           ("such as list(int), but not '" + text + "'"));
}

llvm::Expected<Scalars> ParseDefault(StringRef text, const Attribute& attribute) {
  if (std::optional<Scalars> values = ParseScalars(text, attribute)) return *values;
  return createStringError("the default '" + text + "' is no " + attribute.TypeName());
}

}  // namespace graphcc::custom_ops
