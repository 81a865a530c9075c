// Integer arithmetic. It wraps, so it is done in unsigned types wherever the sign does not matter.

#include <algorithm>
#include <type_traits>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/lanewise.h"

namespace graphcc::simulator {
namespace {

template <typename T>
using Doubled =
    std::conditional_t<std::is_signed_v<T>,
                       std::conditional_t<sizeof(T) == 8, __int128,
                                          std::conditional_t<sizeof(T) == 4, int64_t, int32_t>>,
                       std::conditional_t<sizeof(T) == 8, unsigned __int128,
                                          std::conditional_t<sizeof(T) == 4, uint64_t, uint32_t>>>;

template <typename T, bool kSubtracts>
Doubled<T> SumWithCarry(T a, T b, bool carry) {
  return kSubtracts ? Doubled<T>{a} - b - carry : Doubled<T>{a} + b + carry;
}

// add, addc, sub and subc. The flag holds a carry or a borrow.
template <bool kSubtracts>
void EmitSum(Decoder& d, Type type, Slot a, Slot b) {
  const bool reads_flag = d.opcode().ends_with('c'), sets_flag = d.Take("cc");
  const Slot target = d.Target(0, type);
  if (!reads_flag && !sets_flag) {
    const auto difference = []<typename T>(T) { return Lanewise([](T a, T b) { return a - b; }); };
    d.Emit(kSubtracts ? ForRows(type, difference) : Sum(type), {target}, {a, b});
    return;
  }
  const auto low = []<typename T>(T) {
    return Lanewise([](T a, T b, bool c) -> T { return SumWithCarry<T, kSubtracts>(a, b, c); });
  };
  const auto carry = []<typename T>(T) {
    return Lanewise([](T a, T b, bool c) {
      return SumWithCarry<T, kSubtracts>(a, b, c) >> 8 * sizeof(T) != 0;
    });
  };
  const std::vector<Slot> sources = {a, b, reads_flag ? d.builder().carry() : d.Constant(0)};
  const Slot sum = d.Compute(ForRows(type, low), type, sources);
  if (sets_flag) d.Emit(ForRows(type, carry), {d.builder().carry()}, sources);
  d.Emit(Copy(type), {target}, {sum});
}

template <bool kSubtracts>
void DecodeSum(Decoder& d) {
  const Type type = d.TakeType();
  EmitSum<kSubtracts>(d, type, d.Source(1, type), d.Source(2, type));
}

Handler Product(std::string_view part, Type type) {
  if (part == "lo") {
    return ForRows(type, []<typename T>(T) { return Lanewise([](T a, T b) { return a * b; }); });
  }
  return ForInteger(type, [&]<typename T>(T) -> Handler {
    if (part == "hi") {
      return Lanewise([](T a, T b) -> T { return Doubled<T>{a} * b >> 8 * sizeof(T); });
    }
    if constexpr (sizeof(T) < 8) {
      if (part == "wide") return Lanewise([](T a, T b) { return Doubled<T>{a} * b; });
    }
    return nullptr;
  });
}

// mul, mad and madc.
void DecodeProduct(Decoder& d) {
  const std::string_view part = d.TakeAny({"lo", "hi", "wide"});
  const Type type = d.TakeType(), result = part == "wide" ? type.doubled() : type;
  if (d.opcode() == "mul") return d.EmitWhole(Product(part, type), result, {type, type});
  const Slot product =
      d.Compute(Product(part, type), result, {d.Source(1, type), d.Source(2, type)});
  EmitSum</*kSubtracts=*/false>(d, result, product, d.Source(3, result));
}

template <typename T>
T Negate(T a) {
  return -static_cast<std::make_unsigned_t<T>>(a);
}

// PTX leaves the results of a division by zero open.
constexpr auto kQuotient = []<typename T>(T a, T b) -> T {
  if (b == 0) return -1;
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? Negate(a) : a / b;
};
constexpr auto kRemainder = []<typename T>(T a, T b) -> T {
  if (b == 0) return -1;
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
};
constexpr auto kMinimum = [](auto a, auto b) { return std::min(a, b); };
constexpr auto kMaximum = [](auto a, auto b) { return std::max(a, b); };
constexpr auto kNegation = [](auto a) { return Negate(a); };
constexpr auto kMagnitude = [](auto a) { return a < 0 ? Negate(a) : a; };

template <auto kFunction>
void DecodeUnary(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) { return Lanewise([](T a) { return kFunction(a); }); };
  d.EmitWhole(ForInteger(type, make), type, {type});
}

template <auto kFunction>
void DecodeBinary(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T a, T b) { return kFunction(a, b); });
  };
  d.EmitWhole(ForInteger(type, make), type, {type, type});
}

constexpr Opcode kOpcodes[] = {
    {"add", DecodeSum<false>},
    {"addc", DecodeSum<false>},
    {"sub", DecodeSum<true>},
    {"subc", DecodeSum<true>},
    {"mul", DecodeProduct},
    {"mad", DecodeProduct},
    {"madc", DecodeProduct},
    {"div", DecodeBinary<kQuotient>},
    {"rem", DecodeBinary<kRemainder>},
    {"min", DecodeBinary<kMinimum>},
    {"max", DecodeBinary<kMaximum>},
    {"neg", DecodeUnary<kNegation>},
    {"abs", DecodeUnary<kMagnitude>},
};

}  // namespace

Opcodes IntegerOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
