// Splits PTX into words, strings and punctuation. `ld.global.b32` and `%tid.x` are one word each.

#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

#include "tests/gpu_simulator/ptx/error.h"

namespace graphcc::simulator {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { Take(); }

  // Empty at the end.
  std::string_view next() const { return next_; }
  int line() const { return line_; }

  std::string_view Take() {
    const std::string_view taken = next_;
    SkipBlanks();
    next_ = rest_.substr(0, TokenLength());
    rest_.remove_prefix(next_.size());
    return taken;
  }

  bool Take(std::string_view token) {
    if (next_ != token) return false;
    Take();
    return true;
  }

  void Expect(std::string_view token) {
    if (!Take(token)) Reject(Concat("'", token, "'"));
  }

  std::string_view TakeWord() {
    if (next_.empty() || !IsInWord(next_[0])) Reject("a name or a number");
    return Take();
  }

  [[noreturn]] void Reject(std::string_view expected) const {
    RejectPtx(line_, Concat("expected ", expected, ", but found '", next_, "'"));
  }

 private:
  static bool IsInWord(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
  }

  size_t LengthThrough(std::string_view end) const {
    return std::min(rest_.find(end, 1), rest_.size() - end.size()) + end.size();
  }

  void SkipBlanks() {
    while (!rest_.empty()) {
      size_t length = 1;
      if (rest_.starts_with("//")) {
        length = LengthThrough("\n");
      } else if (rest_.starts_with("/*")) {
        length = LengthThrough("*/");
      } else if (std::isspace(static_cast<unsigned char>(rest_[0])) == 0) {
        return;
      }
      line_ += std::ranges::count(rest_.substr(0, length), '\n');
      rest_.remove_prefix(length);
    }
  }

  size_t TokenLength() const {
    if (rest_.starts_with('"')) return LengthThrough("\"");
    size_t length = 0;
    while (length < rest_.size()) {
      if (IsInWord(rest_[length])) {
        ++length;
      } else if (rest_.substr(length).starts_with("::")) {
        length += 2;
      } else {
        break;
      }
    }
    return std::max<size_t>(length, 1);
  }

  std::string_view rest_;
  std::string_view next_;
  int line_ = 1;
};

}  // namespace graphcc::simulator
