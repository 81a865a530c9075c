#include "compiler/frontends/tensorflow/lowering/lowering.h"

#include <algorithm>
#include <map>

#include "compiler/frontends/tensorflow/lowering/compounds.h"

namespace graphcc::tf {
namespace {

using mlir::Type;

struct Kind {
  llvm::StringLiteral letters;
  llvm::StringLiteral description;
  bool (*matches)(Type element);
};

constexpr Kind kKinds[] = {
    {"aAB", "a tensor", hlo::IsElementType},
    {"nN", "numbers", [](Type type) { return !hlo::IsBoolean(type); }},
    {"rR", "real numbers", [](Type type) { return hlo::IsInteger(type) || hlo::IsFloat(type); }},
    {"fgh", "floats", hlo::IsFloat},
    {"xX", "floats or complex numbers",
     [](Type type) { return hlo::IsFloat(hlo::ComponentType(type)); }},
    {"c", "complex numbers", hlo::IsComplex},
    {"ijkl", "integers", hlo::IsInteger},
    {"b", "booleans", hlo::IsBoolean},
};

mlir::LogicalResult CheckTensor(const Site& site, size_t input, char letter) {
  const Kind& kind =
      *llvm::find_if(kKinds, [&](const Kind& k) { return k.letters.contains(letter); });
  const Type type = site.inputs[input].getType();
  if (hlo::IsTensorOf(type, kind.matches)) return mlir::success();
  return site.Error() << "needs " << kind.description << " for " << site.InputName(input)
                      << ", but has " << DescribeType(type);
}

}  // namespace

size_t Lowering::CountReadInputs(size_t count) const {
  return inputs.ends_with("-") ? std::min(count, inputs.size() - 1) : count;
}

std::optional<std::string> Lowering::KindsFor(size_t count) const {
  const llvm::StringRef pattern = inputs.rtrim('-');
  const size_t runs = pattern.count('*') + pattern.count('+');
  const size_t singles = pattern.size() - 2 * runs;
  const size_t length = runs == 0 || count < singles ? 0 : (count - singles) / runs;
  if (singles + length * runs != count || (length == 0 && pattern.contains('+')))
    return std::nullopt;
  std::string kinds;
  for (const char letter : pattern) {
    if (letter == '*' || letter == '+') {
      kinds.resize(kinds.size() - 1 + length, kinds.back());
    } else {
      kinds.push_back(letter);
    }
  }
  return kinds;
}

mlir::LogicalResult Lowering::PrepareInputs(Site& site) const {
  const std::optional<std::string> kinds = KindsFor(site.inputs.size());
  if (!kinds) return site.Error() << "cannot have " << site.inputs.size() << " inputs";
  std::map<char, Type> elements;
  for (auto [i, input, letter] : llvm::enumerate(site.inputs, *kinds)) {
    if (letter == '?') continue;
    if (letter == 'v' || letter == 'w') {
      if (site.importer.CellOf(input) != nullptr) continue;
      return site.Error() << "needs a variable for " << site.InputName(i) << ", but has "
                          << DescribeType(input.getType());
    }
    input = site.importer.Dereference(input);
    if (failed(CheckTensor(site, i, letter))) return mlir::failure();
    const Type first = elements.try_emplace(letter, ElementTypeOf(input)).first->second;
    if (first != ElementTypeOf(input)) {
      return site.Error() << "needs " << first << " for " << site.InputName(i) << ", but has "
                          << DescribeType(input.getType());
    }
  }
  return mlir::success();
}

}  // namespace graphcc::tf
