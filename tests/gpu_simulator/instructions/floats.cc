// Float arithmetic, which is exact where PTX defines it. The approximate functions are as accurate
// as the C library's, which is more than a GPU promises.

#include <cfenv>
#include <cmath>
#include <functional>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/float_formats.h"

namespace graphcc::simulator {
namespace {

void SetRounding(Warp& /*warp*/, const Instruction& instruction, Mask /*lanes*/) {
  std::fesetround(instruction.immediate);
}

// Wraps an operation on single values in what the modifiers and a paired type ask for.
template <typename Make>
void EmitArithmetic(Decoder& d, int arity, Make make) {
  const Type type = d.TakeType(), element = type.element();
  const int rounding = d.TakeRounding();
  d.Expect(rounding == FE_TONEAREST || element.bytes > 2);
  const bool flushes = d.Take("ftz");
  std::vector<Handler> last_steps;
  if (flushes) last_steps.push_back(Flush(element));
  if (d.Take("sat")) last_steps.push_back(Saturate(element));
  if (d.Take("relu")) last_steps.push_back(Rectify(element));

  const auto emit = [&](Slot target, bool is_upper) {
    std::vector<Slot> sources;
    for (int i = 1; i <= arity; ++i) {
      Slot source = d.Source(i, type);
      if (is_upper) source = d.Compute(UpperHalf(), element, {source});
      sources.push_back(flushes ? d.Compute(Flush(element), element, {source}) : source);
    }
    if (rounding != FE_TONEAREST) d.Emit(SetRounding).immediate = rounding;
    d.Emit(ForFloat(element, make), {target}, sources);
    if (rounding != FE_TONEAREST) d.Emit(SetRounding).immediate = FE_TONEAREST;
    for (const Handler step : last_steps) d.Emit(step, {target}, {target});
    return target;
  };
  if (!type.is_pair) {
    emit(d.Target(0, type), /*is_upper=*/false);
    return;
  }
  d.Emit(JoinHalves(), {d.Target(0, type)},
         {emit(d.Temporary(element), /*is_upper=*/false),
          emit(d.Temporary(element), /*is_upper=*/true)});
}

template <auto kFunction>
void DecodeUnary(Decoder& d) {
  d.Take("approx");
  EmitArithmetic(d, 1, []<typename T>(T) {
    return Lanewise([](T a) { return Narrow<T>(kFunction(Widen(a))); });
  });
}

template <auto kFunction>
void DecodeBinary(Decoder& d) {
  EmitArithmetic(d, 2, []<typename T>(T) {
    return Lanewise([](T a, T b) { return Narrow<T>(kFunction(Widen(a), Widen(b))); });
  });
}

void DecodeDivision(Decoder& d) {
  // The approximation multiplies by a reciprocal, which is zero where it would be subnormal.
  constexpr auto kApproximate = [](auto a, auto b) { return a * FlushSubnormal(1 / b); };
  d.Take("full");
  d.Take("approx") ? DecodeBinary<kApproximate>(d) : DecodeBinary<std::divides<>{}>(d);
}

template <typename T>
T MultiplyAdd(T a, T b, T c) {
  if constexpr (sizeof(T) > 2) {
    return Narrow<T>(std::fma(a, b, c));
  } else {
    const double product = double{Widen(a)} * Widen(b), addend = Widen(c), sum = product + addend;
    const double added = sum - product;  // Knuth's two-sum finds what the sum lost.
    return Narrow<T>(MakeOdd(sum, (product - (sum - added)) + (addend - added)));
  }
}

void DecodeMultiplyAdd(Decoder& d) {
  EmitArithmetic(d, 3, []<typename T>(T) {
    return Lanewise([](T a, T b, T c) { return MultiplyAdd(a, b, c); });
  });
}

// -0 is less than +0.
template <bool kIsMaximum, bool kKeepsNan>
constexpr auto kExtreme = [](auto a, auto b) {
  if (std::isnan(a)) return kKeepsNan ? a : b;
  if (std::isnan(b)) return kKeepsNan ? b : a;
  const bool is_less = a < b || (a == b && std::signbit(a));
  return is_less == kIsMaximum ? b : a;
};

template <bool kIsMaximum>
void DecodeExtreme(Decoder& d) {
  d.Take("NaN") ? DecodeBinary<kExtreme<kIsMaximum, true>>(d)
                : DecodeBinary<kExtreme<kIsMaximum, false>>(d);
}

// The sign comes from the first operand.
void DecodeCopySign(Decoder& d) {
  EmitArithmetic(d, 2, []<typename T>(T) {
    using Bits = BitsOf<T>;
    return Lanewise([](Bits a, Bits b) -> Bits { return (a & kSignBit<T>) | (b & ~kSignBit<T>); });
  });
}

void DecodeTest(Decoder& d) {
  const auto make = [&]<typename T>(T) -> Handler {
    if (d.Take("finite")) return Lanewise([](T a) { return std::isfinite(Widen(a)); });
    if (d.Take("infinite")) return Lanewise([](T a) { return std::isinf(Widen(a)); });
    if (d.Take("number")) return Lanewise([](T a) { return !std::isnan(Widen(a)); });
    if (d.Take("notanumber")) return Lanewise([](T a) { return std::isnan(Widen(a)); });
    return nullptr;
  };
  const Type type = d.TakeType();
  d.EmitWhole(ForFloat(type, make), kPred, {type});
}

constexpr Opcode kOpcodes[] = {
    {"add", DecodeBinary<std::plus<>{}>},
    {"sub", DecodeBinary<std::minus<>{}>},
    {"mul", DecodeBinary<std::multiplies<>{}>},
    {"fma", DecodeMultiplyAdd},
    {"div", DecodeDivision},
    {"min", DecodeExtreme<false>},
    {"max", DecodeExtreme<true>},
    {"neg", DecodeUnary<std::negate<>{}>},
    {"abs", DecodeUnary<[](auto a) { return std::abs(a); }>},
    {"rcp", DecodeUnary<[](auto a) { return 1 / a; }>},
    {"sqrt", DecodeUnary<[](auto a) { return std::sqrt(a); }>},
    {"rsqrt", DecodeUnary<[](double a) { return 1 / std::sqrt(a); }>},
    {"ex2", DecodeUnary<[](auto a) { return std::exp2(a); }>},
    {"lg2", DecodeUnary<[](auto a) { return std::log2(a); }>},
    {"sin", DecodeUnary<[](auto a) { return std::sin(a); }>},
    {"cos", DecodeUnary<[](auto a) { return std::cos(a); }>},
    {"tanh", DecodeUnary<[](auto a) { return std::tanh(a); }>},
    {"copysign", DecodeCopySign},
    {"testp", DecodeTest},
};

}  // namespace

Opcodes FloatOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
