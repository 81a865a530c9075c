#include "compiler/frontends/vhlo/cursor.h"

#include <bit>

#include "llvm/ADT/STLExtras.h"

namespace graphcc::vhlo {

void Cursor::Refuse(const llvm::Twine& reason) {
  if (ok()) source_->error = reason.str();
}

bool Cursor::Expect(bool condition, const llvm::Twine& otherwise) {
  if (!condition) Refuse("its bytecode is truncated or corrupt: " + otherwise);
  return ok();
}

llvm::StringRef Cursor::Bytes(uint64_t count) {
  if (!Expect(count <= size(), "a part ends too soon")) return {};
  const llvm::StringRef bytes = rest_.take_front(count);
  rest_ = rest_.drop_front(count);
  return bytes;
}

llvm::StringRef Cursor::TerminatedString() {
  const llvm::StringRef text = Bytes(rest_.find('\0'));
  Byte();
  return text;
}

uint8_t Cursor::Byte() {
  const llvm::StringRef bytes = Bytes(1);
  return bytes.empty() ? 0 : bytes.front();
}

// The first byte ends in a zero bit for each byte that follows. The other bits are little-endian.
uint64_t Cursor::Number() {
  const uint8_t first = Byte();
  const int following = std::countr_zero(first);
  uint64_t high = 0;
  for (const uint8_t byte : llvm::reverse(Bytes(following))) high = high << 8 | byte;
  return following == 8 ? high : (high << 8 | first) >> (following + 1);
}

int64_t Cursor::SignedNumber() {
  const auto [magnitude, is_negative] = FlaggedNumber();
  return static_cast<int64_t>(is_negative ? ~magnitude : magnitude);
}

Flagged Cursor::FlaggedNumber() {
  const uint64_t bits = Number();
  return {bits >> 1, (bits & 1) != 0};
}

Cursor::Section Cursor::ReadSection() {
  constexpr uint8_t kIsAligned = 0x80;
  const uint8_t head = Byte();
  const uint64_t length = Number();
  if ((head & kIsAligned) != 0) {
    const uint64_t alignment = Number();
    const uint64_t offset = rest_.data() - source_->content.data();
    Expect(std::has_single_bit(alignment), "an alignment is not a power of two");
    Bytes(-offset & (alignment - 1));
  }
  return {static_cast<uint8_t>(head & ~kIsAligned), Bytes(length)};
}

}  // namespace graphcc::vhlo
