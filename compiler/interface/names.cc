#include "compiler/interface/names.h"

#include <algorithm>

#include "compiler/frontends/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

namespace graphcc {
namespace {

// Keywords of C and C++, the types that the header uses, and the lower-case or short macros of
// common compilers and headers.
constexpr llvm::StringLiteral kReservedWords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"
    " complex errno i386 imaginary linux math_errhandling noreturn stderr stdin stdout unix"
    " far interface near small I IN B0 ";

// Every macro of a generated header holds one of these.
constexpr llvm::StringLiteral kMacroMarks[] = {
    "_INPUT_", "_OUTPUT_", "_WORKSPACE_", "_STACK_", "_MODEL_", "_STATE_BYTES", "_STATE_ALIGNMENT"};

// The C library has its own timer_create, pthread_create, sem_destroy, aio_error, ...
constexpr llvm::StringLiteral kLibraryPrefixes[] = {
    "aio",           "cnd", "epoll", "memfd", "mtx",   "obstack", "pthread", "pthread_key",
    "pthread_mutex", "sem", "svc",   "thrd",  "timer", "timerfd", "tss"};

// Keeps ASCII letters and digits, spells other scripts by their code points, and puts one
// underscore for whatever lies between.
std::string Transliterate(llvm::StringRef name) {
  std::wstring codes;
  llvm::ConvertUTF8toWide(name, codes);
  std::string result;
  for (wchar_t code : codes) {
    if (code >= 0x80) {
      result += "u" + llvm::utohexstr(code, /*LowerCase=*/true, /*Width=*/4);
    } else if (llvm::isAlnum(static_cast<char>(code))) {
      result += static_cast<char>(code);
    } else if (!result.empty() && result.back() != '_') {
      result += '_';
    }
  }
  return llvm::StringRef(result).rtrim('_').str();
}

bool MayBeReserved(llvm::StringRef word) {
  bool looks_like_macro = word.size() > 2 && llvm::none_of(word, llvm::isLower);
  return looks_like_macro || kReservedWords.contains((" " + word + " ").str());
}

bool HasMacroMark(llvm::StringRef word) {
  return llvm::any_of(kMacroMarks, [&](auto mark) { return word.contains(mark); });
}

bool IsPlainWord(llvm::StringRef name) {
  return !name.empty() && llvm::isAlpha(name.front()) &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

std::string Identifier(llvm::StringRef name, llvm::StringRef prefix, size_t position) {
  std::string word = Transliterate(name);
  if (word.empty()) return prefix.str() + std::to_string(position);
  if (llvm::isDigit(word.front())) word = prefix.str() + "_" + word;
  if (HasMacroMark(word)) word = llvm::StringRef(word).lower();
  return MayBeReserved(word) ? word + "_" : word;
}

}  // namespace

std::vector<std::string> Identifiers(llvm::ArrayRef<Port> ports, llvm::StringRef prefix) {
  std::vector<std::string> identifiers;
  for (auto [i, port] : llvm::enumerate(ports)) {
    identifiers.push_back(Identifier(port.name, prefix, i));
  }
  // A name that needed no change has the first claim to itself.
  auto order = llvm::to_vector(llvm::seq(ports.size()));
  std::ranges::stable_partition(order, [&](size_t i) { return identifiers[i] == ports[i].name; });
  auto claims = llvm::map_to_vector(order, [&](size_t i) { return identifiers[i]; });
  MakeUnique(claims);
  for (auto [i, claim] : llvm::zip_equal(order, claims)) identifiers[i] = claim;
  return identifiers;
}

bool IsValidModelName(llvm::StringRef name) {
  return IsPlainWord(name) && !llvm::is_contained(kLibraryPrefixes, name);
}

bool IsValidEntryName(llvm::StringRef name) {
  const std::string infix = "_" + name.str() + "_";
  return IsPlainWord(name) && !HasMacroMark(infix) && !infix.ends_with("_choose_");
}

std::string DescribeDimension(llvm::StringRef dimension, int64_t size) {
  std::string word = Transliterate(dimension);
  if (word.empty() || llvm::isDigit(word.front())) word = "dim" + word;
  return word + (llvm::isDigit(word.back()) ? "_" : "") + std::to_string(size);
}

std::string ModelNameFor(llvm::StringRef path) {
  llvm::StringRef stem = llvm::sys::path::stem(path);
  if (IsValidModelName(stem)) return stem.str();
  std::string name = Transliterate(stem);
  if (IsValidModelName(name)) return name;
  return name.empty() ? "model" : "model_" + name;
}

}  // namespace graphcc
