// XXH64 with a seed of zero, over bytes that come in pieces. It keeps up with memory on any 64-bit
// processor, without vector instructions. This is freestanding code.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace graphcc::runtime {

class Checksum {
 public:
  [[gnu::noinline]] void Add(const char* bytes, size_t count) {
    for (; count > 0 && length_ % kStripeBytes != 0; --count) AddByte(*bytes++);
    AddStripes(bytes, count / kStripeBytes);
    const size_t whole = count - count % kStripeBytes;
    length_ += whole;
    for (size_t i = whole; i < count; ++i) AddByte(bytes[i]);
  }

  uint64_t Finish() const {
    uint64_t hash = (length_ < kStripeBytes ? kPrime5 : MergeLanes()) + length_;
    const char* rest = stripe_;
    const char* const end = stripe_ + length_ % kStripeBytes;
    for (; end - rest >= 8; rest += 8) {
      hash = Rotate(hash ^ Round(0, Load<uint64_t>(rest)), 27) * kPrime1 + kPrime4;
    }
    for (; end - rest >= 4; rest += 4) {
      hash = Rotate(hash ^ (Load<uint32_t>(rest) * kPrime1), 23) * kPrime2 + kPrime3;
    }
    for (; rest != end; ++rest) hash = Rotate(hash ^ (Load<uint8_t>(rest) * kPrime5), 11) * kPrime1;
    hash = (hash ^ (hash >> 33)) * kPrime2;
    hash = (hash ^ (hash >> 29)) * kPrime3;
    return hash ^ (hash >> 32);
  }

  [[gnu::noinline]] static uint64_t Of(const void* bytes, size_t count) {
    Checksum checksum;
    checksum.Add(static_cast<const char*>(bytes), count);
    return checksum.Finish();
  }

 private:
  static constexpr size_t kStripeBytes = 32;
  static constexpr uint64_t kPrime1 = 0x9E3779B185EBCA87;
  static constexpr uint64_t kPrime2 = 0xC2B2AE3D27D4EB4F;
  static constexpr uint64_t kPrime3 = 0x165667B19E3779F9;
  static constexpr uint64_t kPrime4 = 0x85EBCA77C2B2AE63;
  static constexpr uint64_t kPrime5 = 0x27D4EB2F165667C5;

  template <typename Word>
  static Word Load(const char* bytes) {
    Word word;
    __builtin_memcpy(&word, bytes, sizeof(word));
    return word;
  }

  static uint64_t Rotate(uint64_t x, int bits) { return (x << bits) | (x >> (64 - bits)); }

  static uint64_t Round(uint64_t lane, uint64_t word) {
    return Rotate(lane + word * kPrime2, 31) * kPrime1;
  }

  void AddByte(char byte) {
    stripe_[length_++ % kStripeBytes] = byte;
    if (length_ % kStripeBytes == 0) AddStripes(stripe_, 1);
  }

  // Copies of the lanes stay in registers, since `bytes` cannot point at them.
  [[gnu::noinline]] void AddStripes(const char* bytes, size_t stripes) {
    auto [a, b, c, d] = lanes_;
    for (; stripes > 0; --stripes, bytes += kStripeBytes) {
      a = Round(a, Load<uint64_t>(bytes));
      b = Round(b, Load<uint64_t>(bytes + 8));
      c = Round(c, Load<uint64_t>(bytes + 16));
      d = Round(d, Load<uint64_t>(bytes + 24));
    }
    lanes_ = {a, b, c, d};
  }

  uint64_t MergeLanes() const {
    const auto [a, b, c, d] = lanes_;
    uint64_t hash = Rotate(a, 1) + Rotate(b, 7) + Rotate(c, 12) + Rotate(d, 18);
    const uint64_t lanes[] = {a, b, c, d};
    for (const uint64_t lane : lanes) hash = (hash ^ Round(0, lane)) * kPrime1 + kPrime4;
    return hash;
  }

  struct {
    uint64_t a, b, c, d;
  } lanes_ = {kPrime1 + kPrime2, kPrime2, 0, 0 - kPrime1};
  uint64_t length_ = 0;
  char stripe_[kStripeBytes] = {};  // The start of one that is not yet complete.
};

}  // namespace graphcc::runtime
