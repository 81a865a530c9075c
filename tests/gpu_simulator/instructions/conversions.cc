// cvt, as a chain of steps. The rare roundings go through long double, which holds every value of
// every type exactly.

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>
#include <utility>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/float_formats.h"

namespace graphcc::simulator {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

template <typename T>
T Round(long double exact, int rounding) {
  const T nearest = Narrow<T>(exact);
  const long double value = Widen(nearest);
  if (rounding == FE_TOWARDZERO) rounding = exact < 0 ? FE_UPWARD : FE_DOWNWARD;
  const bool overshoots =
      (rounding == FE_DOWNWARD && value > exact) || (rounding == FE_UPWARD && value < exact);
  if (!overshoots) return nearest;
  const int step = std::abs(value) < std::abs(exact) ? 1 : -1;
  return std::bit_cast<T, BitsOf<T>>(std::bit_cast<BitsOf<T>>(nearest) + step);
}

// Out of range is clamped. A NaN becomes 0, or the top bit alone if either type has 64 bits.
template <typename To, typename From>
To Truncate(From a) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(a)) return sizeof(To) == 8 || sizeof(From) == 8 ? kSignBit<To> : 0;
  if (a >= static_cast<From>(Limits::max())) return Limits::max();
  return a <= static_cast<From>(Limits::min()) ? Limits::min() : static_cast<To>(a);
}

template <typename Make>
Handler ForFloatOrDouble(Type type, Make make) {
  return type == kF32 ? make(0.0F) : type == kF64 ? make(0.0) : nullptr;
}

// A value on its way from one type to another.
class Conversion {
 public:
  Conversion(Decoder& d, Slot slot, Type type) : d_(d), slot_(slot), type_(type) {}

  // Adds a step that gives `type`.
  void Apply(Handler run, Type type, std::vector<Slot> more_sources = {}) {
    EmitPending(d_.Temporary(type_));
    pending_ = run;
    d_.Expect(run != nullptr);
    more_sources.insert(more_sources.begin(), slot_);
    pending_sources_ = std::move(more_sources);
    type_ = type;
  }

  Slot Finish(Slot target) {
    if (pending_ == nullptr) Apply(Copy(type_), type_);
    EmitPending(target);
    return target;
  }

  void WidenHalf() {
    if (type_.bytes != 2) return;
    Apply(ForFloat(type_, []<typename T>(T) { return Lanewise([](T a) { return Widen(a); }); }),
          kF32);
  }

  void RoundToWhole(std::string_view mode) {
    const auto make = [&]<typename T>(T) {
      if (mode == "rni") return Lanewise([](T a) { return Narrow<T>(std::nearbyint(a)); });
      if (mode == "rmi") return Lanewise([](T a) { return Narrow<T>(std::floor(a)); });
      if (mode == "rpi") return Lanewise([](T a) { return Narrow<T>(std::ceil(a)); });
      return Lanewise([](T a) { return Narrow<T>(std::trunc(a)); });
    };
    Apply(ForFloatOrDouble(type_, make), type_);
  }

  void FloatToInteger(Type to) {
    const auto make = [&]<typename From>(From) {
      return ForIntegerOrByte(
          to, []<typename To>(To) { return Lanewise([](From a) { return Truncate<To>(a); }); });
    };
    Apply(ForFloatOrDouble(type_, make), to);
  }

  void IntegerToInteger(Type to) {
    const auto make = [&]<typename From>(From) {
      return ForIntegerOrByte(
          to, []<typename To>(To) { return Lanewise([](From a) { return static_cast<To>(a); }); });
    };
    Apply(ForIntegerOrByte(type_, make), to);
  }

  void ClampInteger(Type to) {
    IntegerToInteger({type_.kind, 8});
    const auto make = [&]<typename From>(From) {
      return ForIntegerOrByte(to, []<typename To>(To) {
        using Limits = std::numeric_limits<To>;
        return Lanewise(
            [](From a) -> To { return std::clamp<__int128>(a, Limits::min(), Limits::max()); });
      });
    };
    Apply(type_.kind == Type::kSigned ? make(int64_t{}) : make(uint64_t{}), to);
  }

  void ToFloat(Type to, int rounding) {
    if (type_ == to) return;
    if (rounding == FE_TONEAREST && type_.is_float()) {
      const auto make = [&]<typename From>(From) {
        return ForFloat(
            to, []<typename To>(To) { return Lanewise([](From a) { return Narrow<To>(a); }); });
      };
      return Apply(ForFloatOrDouble(type_, make), to);
    }
    if (rounding == FE_TONEAREST && to.bytes > 2) {
      const auto make = [&]<typename From>(From) {
        return ForFloatOrDouble(to, []<typename To>(To) {
          return Lanewise([](From a) { return static_cast<To>(a); });
        });
      };
      return Apply(ForIntegerOrByte(type_, make), to);
    }
    type_.is_float() ? ToFloat(kF64, FE_TONEAREST) : IntegerToInteger({type_.kind, 8});
    const auto make = [&]<typename From>(From) {
      return ForFloat(to, []<typename To>(To) {
        return Lanewise([](From a, int rounding) { return Round<To>(a, rounding); });
      });
    };
    const Handler from_integer = type_.kind == Type::kSigned ? make(int64_t{}) : make(uint64_t{});
    Apply(type_.is_float() ? make(0.0) : from_integer, to, {d_.Constant(rounding)});
  }

 private:
  // A step is emitted once it is known whether it is the last, which writes the target.
  void EmitPending(Slot target) {
    if (pending_ == nullptr) return;
    d_.Emit(pending_, {target}, pending_sources_);
    slot_ = target;
  }

  Decoder& d_;
  Slot slot_;
  Type type_;
  Handler pending_ = nullptr;
  std::vector<Slot> pending_sources_;
};

// Ten bits of fraction remain, and a tie goes away from zero.
void DecodeToTf32(Decoder& d) {
  d.Expect(d.Take("rna") && d.Take("f32"));
  const auto round = [](float a) {
    return std::isnan(a) ? 0x7fffe000 : (std::bit_cast<uint32_t>(a) + 0x1000) & ~0x1fffU;
  };
  d.EmitWhole(Lanewise(round), kU32, {kF32});
}

void DecodeConvert(Decoder& d) {
  if (d.Take("tf32")) return DecodeToTf32(d);
  const Type whole = d.TakeType(), to = whole.element(), from = d.TakeType();
  const std::string_view to_whole = d.TakeAny({"rni", "rzi", "rmi", "rpi"});
  const int rounding = d.TakeRounding();
  const bool flushes = d.Take("ftz"), saturates = d.Take("sat"), rectifies = d.Take("relu");

  const auto emit = [&](int source, Slot target) {
    Conversion value(d, d.Source(source, from), from);
    if (flushes && from == kF32) value.Apply(Flush(from), from);
    if (from.is_float()) value.WidenHalf();
    if (!to_whole.empty() && (to.is_float() || to_whole != "rzi")) value.RoundToWhole(to_whole);
    if (to.is_float()) {
      value.ToFloat(to, rounding);
      if (flushes && to == kF32) value.Apply(Flush(to), to);
      if (saturates) value.Apply(Saturate(to), to);
      if (rectifies) value.Apply(Rectify(to), to);
    } else if (from.is_float()) {
      value.FloatToInteger(to);
    } else {
      saturates ? value.ClampInteger(to) : value.IntegerToInteger(to);
    }
    return value.Finish(target);
  };
  if (whole.is_pair) {  // The first source goes to the upper half.
    d.Emit(JoinHalves(), {d.Target(0, whole)},
           {emit(2, d.Temporary(to)), emit(1, d.Temporary(to))});
  } else {
    emit(1, d.Target(0, to));
  }
}

constexpr Opcode kOpcodes[] = {{"cvt", DecodeConvert}};

}  // namespace

Opcodes ConversionOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
