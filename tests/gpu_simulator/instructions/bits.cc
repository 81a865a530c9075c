// Logic, shifts, and the other instructions that work on single bits.

#include <algorithm>
#include <bit>
#include <functional>
#include <type_traits>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/lanewise.h"

namespace graphcc::simulator {
namespace {

template <typename T>
constexpr uint32_t kWidth = 8 * sizeof(T);

template <typename T>
T ShiftLeft(T a, uint32_t count) {
  return count < kWidth<T> ? a << count : 0;
}

template <typename T>
T ShiftRight(T a, uint32_t count) {
  return count < kWidth<T> || std::is_signed_v<T> ? a >> std::min(count, kWidth<T> - 1) : 0;
}

template <typename T>
T LowBits(uint32_t count) {
  return ShiftLeft<std::make_unsigned_t<T>>(1, count) - 1;
}

template <typename Operation>
void DecodeLogic(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T a, T b) { return Operation()(a, b); });
  };
  d.EmitWhole(ForRows(type, make), type, {type, type});
}

void DecodeNot(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) { return Lanewise([](T a) { return ~a; }); };
  d.EmitWhole(type == kPred ? Lanewise([](bool a) { return !a; }) : ForRows(type, make), type,
              {type});
}

void DecodeTruthTable(Decoder& d) {
  d.Expect(d.Take("b32"));
  const auto look_up = [](uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
    uint32_t result = 0;
    for (int row = 0; row < 8; ++row) {
      if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
  };
  d.EmitWhole(Lanewise(look_up), kU32, {kU32, kU32, kU32, kU32});
}

void DecodeShift(Decoder& d) {
  const Type type = d.TakeType();
  const auto left = []<typename T>(T) {
    return Lanewise([](T a, uint32_t count) { return ShiftLeft(a, count); });
  };
  const auto right = []<typename T>(T) {
    return Lanewise([](T a, uint32_t count) { return ShiftRight(a, count); });
  };
  d.EmitWhole(d.opcode() == "shl" ? ForBits(type, left) : ForInteger(type, right), type,
              {type, kU32});
}

void DecodeFunnelShift(Decoder& d) {
  const std::string_view side = d.TakeAny({"l", "r"}), mode = d.TakeAny({"wrap", "clamp"});
  d.Expect(!side.empty() && !mode.empty() && d.Take("b32"));
  const Slot count =
      d.Compute(mode == "wrap" ? Lanewise([](uint32_t n) { return n % 32; })
                               : Lanewise([](uint32_t n) { return std::min(n, 32U); }),
                kU32, {d.Source(3, kU32)});
  const auto left = [](uint32_t low, uint32_t high, uint32_t n) {
    return ShiftLeft(high, n) | ShiftRight(low, 32 - n);
  };
  const auto right = [](uint32_t low, uint32_t high, uint32_t n) {
    return ShiftLeft(high, 32 - n) | ShiftRight(low, n);
  };
  d.Emit(side == "l" ? Lanewise(left) : Lanewise(right), {d.Target(0, kU32)},
         {d.Source(1, kU32), d.Source(2, kU32), count});
}

void DecodeCount(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = [&]<typename T>(T) {
    return d.opcode() == "popc" ? Lanewise([](T a) { return std::popcount(a); })
                                : Lanewise([](T a) { return std::countl_zero(a); });
  };
  d.EmitWhole(ForBits(type, make), kU32, {type});
}

// The place of the highest bit that differs from the sign, or -1.
void DecodeFind(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T a, bool as_shift) -> uint32_t {
      const std::make_unsigned_t<T> bits = a < 0 ? ~a : a;
      if (bits == 0) return -1;
      return as_shift ? std::countl_zero(bits) : std::bit_width(bits) - 1;
    });
  };
  d.Emit(ForInteger(type, make), {d.Target(0, kU32)},
         {d.Source(1, type), d.Constant(d.Take("shiftamt"))});
}

void DecodeReverse(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T a) -> T { return __builtin_bitreverse64(a) >> (64 - kWidth<T>); });
  };
  d.EmitWhole(ForBits(type, make), type, {type});
}

void DecodeExtract(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T a, uint8_t start, uint8_t length) -> T {
      const T field = ShiftRight(a, start), mask = LowBits<T>(length);
      const bool is_negative =
          std::is_signed_v<T> && length != 0 && (ShiftRight(field, length - 1) & 1) != 0;
      return is_negative ? field | ~mask : field & mask;
    });
  };
  d.EmitWhole(ForInteger(type, make), type, {type, kU32, kU32});
}

void DecodeInsert(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T field, T base, uint8_t start, uint8_t length) -> T {
      const T mask = ShiftLeft(LowBits<T>(length), start);
      return (base & ~mask) | (ShiftLeft(field, start) & mask);
    });
  };
  d.EmitWhole(ForBits(type, make), type, {type, type, kU32, kU32});
}

// Each of the selector's four digits picks one of eight bytes, or with its top bit that byte's
// sign.
void DecodePermute(Decoder& d) {
  d.Expect(d.Take("b32"));
  const auto permute = [](uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t result = 0;
    for (int i = 0; i < 4; ++i, selector >>= 4) {
      const uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3) & 0xff;
      result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
  };
  d.EmitWhole(Lanewise(permute), kU32, {kU32, kU32, kU32});
}

constexpr Opcode kOpcodes[] = {
    {"and", DecodeLogic<std::bit_and<>>},
    {"or", DecodeLogic<std::bit_or<>>},
    {"xor", DecodeLogic<std::bit_xor<>>},
    {"not", DecodeNot},
    {"lop3", DecodeTruthTable},
    {"shl", DecodeShift},
    {"shr", DecodeShift},
    {"shf", DecodeFunnelShift},
    {"popc", DecodeCount},
    {"clz", DecodeCount},
    {"bfind", DecodeFind},
    {"brev", DecodeReverse},
    {"bfe", DecodeExtract},
    {"bfi", DecodeInsert},
    {"prmt", DecodePermute},
};

}  // namespace

Opcodes BitOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
