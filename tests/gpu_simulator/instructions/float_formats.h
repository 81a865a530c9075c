// The float types, and how values get into and out of them. The 16-bit ones compute as floats.

#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "tests/gpu_simulator/instructions/lanewise.h"

namespace graphcc::simulator {

struct F16 {
  uint16_t bits;
};

struct Bf16 {
  uint16_t bits;
};

inline float Widen(F16 a) { return std::bit_cast<_Float16>(a); }
inline float Widen(Bf16 a) { return std::bit_cast<float>(uint32_t{a.bits} << 16); }
inline float Widen(float a) { return a; }
inline double Widen(double a) { return a; }

// Of the two neighbours of an inexact value, takes the odd one. A later rounding to fewer bits then
// gives what rounding the exact value would. `error` is the exact value less `rounded`.
template <typename T, typename Exact>
T MakeOdd(T rounded, Exact error) {
  if (!(error < 0 || error > 0) || std::bit_cast<BitsOf<T>>(rounded) % 2 == 1) return rounded;
  return std::nextafter(rounded,
                        std::copysign(std::numeric_limits<T>::infinity(), T(error < 0 ? -1 : 1)));
}

// Rounds to the nearest. Except in f64, a GPU has one NaN: all ones, but for the sign.
template <typename T, typename From>
T Narrow(From a) {
  if constexpr (std::is_same_v<T, double>) {
    return a;
  } else if constexpr (std::is_same_v<T, float>) {
    return std::isnan(a) ? std::bit_cast<float>(0x7fffffff) : static_cast<float>(a);
  } else if constexpr (!std::is_same_v<From, float>) {
    const float nearest = a;
    return Narrow<T>(MakeOdd(nearest, a - nearest));
  } else {
    const uint32_t bits = std::bit_cast<uint32_t>(a);
    const uint16_t rounded = std::is_same_v<T, F16>
                                 ? std::bit_cast<uint16_t>(static_cast<_Float16>(a))
                                 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return T{std::isnan(a) ? uint16_t{0x7fff} : rounded};
  }
}

template <typename T>
constexpr BitsOf<T> kSignBit = BitsOf<T>{1} << (8 * sizeof(T) - 1);

// What `.ftz` does to operands and results.
template <typename T>
T FlushSubnormal(T a) {
  const auto smallest =
      std::is_same_v<T, F16> ? 0x1p-14F : std::numeric_limits<decltype(Widen(a))>::min();
  if (!(std::abs(Widen(a)) < smallest)) return a;
  return std::bit_cast<T, BitsOf<T>>(std::bit_cast<BitsOf<T>>(a) & kSignBit<T>);
}

// As ForInteger.
template <typename Make>
Handler ForFloat(Type type, Make make) {
  if (type == kF16) return make(F16{});
  if (type == kBf16) return make(Bf16{});
  return type == kF32 ? make(0.0F) : type == kF64 ? make(0.0) : nullptr;
}

inline Handler Flush(Type type) {
  return ForFloat(type,
                  []<typename T>(T) { return Lanewise([](T a) { return FlushSubnormal(a); }); });
}

// What `.sat` does to a result.
inline Handler Saturate(Type type) {
  return ForFloat(type, []<typename T>(T) {
    return Lanewise([](T a) { return Widen(a) > 1 ? Narrow<T>(1.0F) : Widen(a) > 0 ? a : T{}; });
  });
}

// What `.relu` does.
inline Handler Rectify(Type type) {
  return ForFloat(
      type, []<typename T>(T) { return Lanewise([](T a) { return Widen(a) <= 0 ? T{} : a; }); });
}

// For pairs of 16-bit values, of which an instruction for one sees the lower.
inline Handler UpperHalf() {
  return Lanewise([](uint32_t pair) { return pair >> 16; });
}

inline Handler JoinHalves() {
  return Lanewise([](uint16_t low, uint16_t high) { return uint32_t{high} << 16 | low; });
}

}  // namespace graphcc::simulator
