#include "tools/suggestions.h"

#include <algorithm>

#include "llvm/ADT/StringRef.h"

namespace graphcc {
namespace {

constexpr size_t kMinPrefix = 3;

// Two letters that changed places are one slip, and so is a word that was cut short or runs on.
size_t Distance(llvm::StringRef typed, llvm::StringRef choice) {
  const size_t edits = typed.edit_distance_insensitive(choice);
  const bool is_swapped = edits == 2 && std::ranges::is_permutation(typed, choice);
  const bool shares_prefix = std::min(typed.size(), choice.size()) >= kMinPrefix &&
                             (typed.starts_with(choice) || choice.starts_with(typed));
  return is_swapped || shares_prefix ? std::min<size_t>(edits, 1) : edits;
}

}  // namespace

std::string Suggest(const std::string& typed, const std::vector<std::string>& choices) {
  const llvm::StringRef word = llvm::StringRef(typed).ltrim('-');
  const auto distance = [&](llvm::StringRef choice) { return Distance(word, choice.ltrim('-')); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  const size_t allowed = std::max<size_t>(2, word.size() / 3);
  if (nearest == choices.end() || distance(*nearest) > allowed) return "";
  return distance(*nearest) < word.size() ? "\n  note: did you mean '" + *nearest + "'?" : "";
}

}  // namespace graphcc
