#include "tools/usage.h"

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

// A note that asks whether the user meant the nearest of `choices`. Empty if none is near.
std::string Suggest(const std::string& typed, const std::vector<std::string>& choices) {
  const llvm::StringRef word = llvm::StringRef(typed).ltrim('-');
  const auto distance = [&](llvm::StringRef choice) { return Distance(word, choice.ltrim('-')); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  const size_t allowed = std::max<size_t>(2, word.size() / 3);
  if (nearest == choices.end() || distance(*nearest) > allowed) return "";
  return distance(*nearest) < word.size() ? "\n  note: did you mean '" + *nearest + "'?" : "";
}

// A note on a flag that `command` lacks: whose it is, or which of its own is near.
std::string SuggestFlag(const CLI::App& app, const CLI::App& command, const std::string& flag) {
  const auto owners = app.get_subcommands(
      [&](const CLI::App* other) { return other->get_option_no_throw(flag) != nullptr; });
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  if (owners.empty()) return Suggest(flag, flags);
  const auto name = [](const CLI::App* owner) { return owner->get_name(); };
  return "\n  note: it is a flag of " + CLI::detail::join(owners, name, ", ") +
         Suggest(flag, flags);
}

// A mistyped word comes first, since it may be why something else seems to be missing.
std::string Cause(const CLI::App& app, const CLI::Error& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const CLI::App& command = chosen.empty() ? app : *chosen.front();
  for (const std::string& word : command.remaining()) {
    if (word == "--") break;
    if (word.starts_with('-')) {
      const std::string flag = word.substr(0, word.find('='));
      return "unknown flag '" + flag + "'" + SuggestFlag(app, command, flag);
    }
    std::vector<std::string> names;
    for (const CLI::App* other : app.get_subcommands({})) names.push_back(other->get_name());
    if (!chosen.empty() || names.empty()) continue;
    return "unknown command '" + word + "'" + Suggest(word, names);
  }
  return error.what();
}

}  // namespace

CLI::Validator OneOf(const std::vector<std::string>& choices) {
  const CLI::IsMember is_member(choices);
  const auto check = [is_member, choices](const std::string& typed) {
    const std::string complaint = is_member(typed);
    return complaint.empty() ? complaint : complaint + Suggest(typed, choices);
  };
  return {check, is_member.get_description()};
}

std::string Explain(const CLI::App& app, const CLI::Error& error) {
  return Cause(app, error) + "\n  note: --help lists the choices\n";
}

}  // namespace graphcc
