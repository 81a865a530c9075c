// MLIR's parser has no limits of its own, and trusts some numbers. This knows just enough of its
// tokens to guard it.

#include "compiler/frontends/stablehlo/text_limits.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace graphcc {
namespace {

using llvm::StringRef;

constexpr size_t kMaxNesting = 500;
// JAX writes a traceback as a chain of aliases, with two brackets for each Python frame.
constexpr size_t kMaxExpandedNesting = 5000;
// Aliases that each use the one before twice stand for more text than a message could hold.
constexpr size_t kMaxExpandedBytes = 16 << 20;
// The parser recurses for each operator in an affine map, and takes quadratic time over a number.
constexpr size_t kMaxAffineBytes = 2000;
constexpr size_t kMaxNumberBytes = 2000;
constexpr size_t kMaxWidthDigits = 3;

constexpr llvm::StringLiteral kOpeners = "([{<";
constexpr llvm::StringLiteral kClosers = ")]}>";
constexpr llvm::StringLiteral kOutermostOps[] = {"module", "builtin.module", "func.func"};

bool IsInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }

// The string with which `text` starts, quotes and all.
StringRef LeadingString(StringRef text) {
  size_t quote = 0;
  while ((quote = text.find('"', quote + 1)) != StringRef::npos) {
    const size_t backslashes = quote - 1 - text.take_front(quote).find_last_not_of('\\');
    if (backslashes % 2 == 0) return text.take_front(quote + 1);
  }
  return text;
}

// As in "i99999" and "2x3xui99999".
bool EndsInWideInteger(StringRef word) {
  StringRef rest = word.rtrim("0123456789");
  if (word.size() - rest.size() <= kMaxWidthDigits || !rest.consume_back("i")) return false;
  return rest.rtrim("su").ltrim("0123456789x").empty();
}

bool IsTypeOfOneBitOrNone(StringRef word) {
  word = word.ltrim("su");
  unsigned width = 0;
  return word.consume_front("i") && llvm::to_integer(word, width, 10) && width <= 1;
}

// What an alias, #name or !name, comes to with the aliases in it replaced by their definitions.
struct Expansion {
  size_t depth = 0;
  size_t bytes = 0;
};

class Gauge {
 public:
  std::string FindExcess(StringRef text) {
    spare_results_ = std::ssize(text);
    while (!text.empty() && excess_.empty()) text = text.drop_front(ReadToken(text));
    return excess_;
  }

 private:
  enum class ArrayPart : uint8_t { kNone, kType, kBooleans };

  struct Definition {
    StringRef alias;
    const char* start = nullptr;
    bool is_location = false;  // Nothing expands those, and MLIR's passes do make large ones.
    Expansion uses;
  };

  // Gives the token's length.
  size_t ReadToken(StringRef text) {
    if (affine_start_ != nullptr) {
      Limit(text.begin() - affine_start_, kMaxAffineBytes, "an affine map is longer than", "bytes");
    }
    if (IsInWord(text[0])) return ReadWord(text.take_while(IsInWord));
    if (text[0] == '"') return ReadWord(LeadingString(text));
    if (text.starts_with("//")) return ReadComment(text.substr(0, text.find_first_of("\r\n")));
    if (text.starts_with("->")) return 2;
    if (StringRef("#!%@^").contains(text[0])) return ReadName(text);
    ReadBracket(text[0], /*floor=*/0);
    return 1;
  }

  size_t ReadWord(StringRef word) {
    ReadArrayWord(word);
    if (llvm::isDigit(word[0])) {
      Limit(word.size(), kMaxNumberBytes, "a number or a shape is longer than", "bytes");
    }
    if (EndsInWideInteger(word)) excess_ = "an integer type has 1000 bits or more";
    if ((word == "affine_map" || word == "affine_set") && affine_start_ == nullptr) {
      affine_start_ = word.begin();
      affine_depth_ = open_.size();
    }
    if (open_.empty() && llvm::is_contained(kOutermostOps, word.trim('"'))) {
      EndDefinition(word.begin());
    }
    return word.size();
  }

  // The parser counts a number in array<i1: 1>, but stores nothing for it. It also asks for the
  // width of `index`, which has none. An alias could stand for either.
  void ReadArrayWord(StringRef word) {
    if (array_ == ArrayPart::kType) {
      if (word == "index" || word[0] == '!') excess_ = "an array cannot hold " + word.str();
      array_ = IsTypeOfOneBitOrNone(word) ? ArrayPart::kBooleans : ArrayPart::kNone;
    } else if (array_ == ArrayPart::kBooleans && llvm::isDigit(word[0])) {
      excess_ = "an array of booleans must hold true and false, and not numbers";
    } else if (word == "array") {
      array_ = ArrayPart::kType;
    }
  }

  // For %x#7 the parser makes room for eight results, before it knows whether there are as many.
  // Each takes at least a byte to declare.
  void ReadResultNumber(StringRef digits) {
    uint32_t number = 0;
    if (!llvm::to_integer(digits, number, 10)) return;
    uint32_t& highest = highest_results_[latest_value_];
    spare_results_ -= std::max(highest, number) - highest;
    highest = std::max(highest, number);
    if (spare_results_ < 0) excess_ = (latest_value_ + " has no result #" + digits).str();
  }

  // The body of an unknown attribute has no comments, so there the rest of the line may be code.
  size_t ReadComment(StringRef comment) {
    if (open_.find('<') != std::string::npos) {
      const size_t floor = open_.size();
      for (size_t i = 0; i < comment.size() && excess_.empty(); ++i) ReadBracket(comment[i], floor);
    }
    return comment.size();
  }

  // Only a '<' is closed by '>', and not every '<' is closed: both are also comparisons.
  void ReadBracket(char c, size_t floor) {
    if (kOpeners.contains(c)) {
      open_.push_back(c);
      Limit(open_.size(), kMaxNesting, "brackets are nested more than", "deep");
      Reach({});
    } else if (const size_t kind = kClosers.find(c); kind != StringRef::npos) {
      const size_t match = c == '>' ? open_.size() - 1 : open_.rfind(kOpeners[kind]);
      if (match >= open_.size() || match < floor || open_[match] != kOpeners[kind]) return;
      open_.resize(match);
      if (floor == 0) array_ = ArrayPart::kNone;
      if (match <= affine_depth_) affine_start_ = nullptr;
    }
  }

  size_t ReadName(StringRef text) {
    const StringRef name =
        text.take_front(text.find_if_not([](char c) { return IsInWord(c) || c == '-'; }, 1));
    if (text[0] == '%') latest_value_ = name;
    if (text[0] == '!') ReadArrayWord(name);
    if (text[0] == '#') ReadResultNumber(name.drop_front().take_while(llvm::isDigit));
    if (text[0] != '#' && text[0] != '!') return name.size();
    StringRef rest = text.drop_front(name.size()).ltrim();
    if (open_.empty() && rest.consume_front("=")) {
      EndDefinition(name.begin());
      definition_ = {name, rest.begin(), rest.ltrim().starts_with("loc(")};
    } else {
      Reach(aliases_.lookup(name));
    }
    return name.size();
  }

  void Reach(Expansion inner) {
    const size_t depth = open_.size() + inner.depth;
    Limit(depth, kMaxExpandedNesting, "aliases are nested more than", "deep");
    if (!definition_) return;
    Expansion& uses = definition_->uses;
    uses = {std::max(uses.depth, depth), uses.bytes + inner.bytes};
    Limit(uses.bytes, kMaxExpandedBytes, "an alias stands for more than", "bytes");
  }

  void EndDefinition(const char* end) {
    if (!definition_) return;
    const size_t bytes = definition_->uses.bytes + (end - definition_->start);
    aliases_[definition_->alias] = {definition_->uses.depth, definition_->is_location ? 0 : bytes};
    definition_.reset();
  }

  void Limit(size_t value, size_t limit, StringRef before, StringRef after) {
    if (value > limit) excess_ = (before + " " + llvm::Twine(limit) + " " + after).str();
  }

  std::string excess_;
  std::string open_;  // The brackets that are not yet closed.
  llvm::StringMap<Expansion> aliases_;
  std::optional<Definition> definition_;
  const char* affine_start_ = nullptr;
  size_t affine_depth_ = 0;
  ArrayPart array_ = ArrayPart::kNone;
  StringRef latest_value_;
  llvm::StringMap<uint32_t> highest_results_;
  int64_t spare_results_ = 0;
};

}  // namespace

std::string FindExcessInText(StringRef text) { return Gauge().FindExcess(text); }

}  // namespace graphcc
