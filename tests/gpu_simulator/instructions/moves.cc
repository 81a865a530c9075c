// Moves, comparisons and selections, for all types.

#include <cmath>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/float_formats.h"

namespace graphcc::simulator {
namespace {

// mov.b64 {low, high}, whole
void DecodeUnpack(Decoder& d, Type type, int count) {
  const Type part = {Type::kUnsigned, type.bytes / count};
  const auto make = []<typename T>(T) {
    return Lanewise([](T whole, uint32_t shift) -> uint32_t { return whole >> shift; });
  };
  int shift = 0;
  for (const syntax::Operand& element : d.Elements(0, count)) {
    d.Emit(ForRows(type, make), {d.Target(element, part)}, {d.Source(1, type), d.Constant(shift)});
    shift += 8 * part.bytes;
  }
}

// mov.b64 whole, {low, high}
void DecodePack(Decoder& d, Type type, int count) {
  const Type part = {Type::kUnsigned, type.bytes / count};
  d.Expect((count == 2 || count == 4) && part.bytes >= 2);
  std::vector<Slot> parts = d.Sources(1, count, part);
  if (count == 4) {
    parts = {d.Compute(JoinHalves(), kU32, {parts[0], parts[1]}),
             d.Compute(JoinHalves(), kU32, {parts[2], parts[3]})};
  }
  const auto join = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
  d.Emit(type.is_wide() ? Lanewise(join) : JoinHalves(), {d.Target(0, type)}, parts);
}

void DecodeMove(Decoder& d) {
  const Type type = d.TakeType();
  if (const int count = d.Operand(0).elements.size()) return DecodeUnpack(d, type, count);
  if (const int count = d.Operand(1).elements.size()) return DecodePack(d, type, count);
  d.EmitWhole(Copy(type), type, {type});
}

void DecodeSelect(Decoder& d) {
  const Type type = d.TakeType();
  const auto make = []<typename T>(T) {
    return Lanewise([](T a, T b, bool takes_a) { return takes_a ? a : b; });
  };
  d.EmitWhole(ForRows(type, make), type, {type, type, kPred});
}

// A comparison is the set of outcomes for which it holds.
enum Outcome : uint32_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

uint32_t TakeComparison(Decoder& d) {
  static constexpr std::string_view kNames[] = {"",    "lt",  "eq",  "le",  "gt",
                                                "ne",  "ge",  "num", "nan", "ltu",
                                                "equ", "leu", "gtu", "neu", "geu"};
  for (uint32_t outcomes = 1; outcomes < std::size(kNames); ++outcomes) {
    if (d.Take(kNames[outcomes])) return outcomes;
  }
  if (d.Take("lo")) return kLess;
  if (d.Take("ls")) return kLess | kEqual;
  if (d.Take("hi")) return kGreater;
  d.Expect(d.Take("hs"));
  return kGreater | kEqual;
}

template <typename T>
bool Holds(T a, T b, uint32_t outcomes) {
  return (outcomes & (a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered)) != 0;
}

Handler Comparison(Type type) {
  if (type.is_float()) {
    return ForFloat(type, []<typename T>(T) {
      return Lanewise([](T a, T b, uint32_t test) { return Holds(Widen(a), Widen(b), test); });
    });
  }
  return ForInteger(type, []<typename T>(T) {
    return Lanewise([](T a, T b, uint32_t test) { return Holds(a, b, test); });
  });
}

// A paired type has two results.
void DecodeCompare(Decoder& d) {
  const Type type = d.TakeType(), element = type.element();
  const Slot outcomes = d.Constant(TakeComparison(d));
  const bool flushes = d.Take("ftz");
  Slot sources[] = {d.Source(1, type), d.Source(2, type)};
  bool is_upper = false;
  for (const syntax::Operand& target : d.Elements(0, type.is_pair ? 2 : 1)) {
    std::vector<Slot> values;
    for (Slot value : sources) {
      if (is_upper) value = d.Compute(UpperHalf(), element, {value});
      values.push_back(flushes ? d.Compute(Flush(element), element, {value}) : value);
    }
    d.Emit(Comparison(element), {d.Target(target, kPred)}, {values[0], values[1], outcomes});
    is_upper = true;
  }
}

constexpr Opcode kOpcodes[] = {
    {"mov", DecodeMove}, {"selp", DecodeSelect}, {"setp", DecodeCompare}};

}  // namespace

Opcodes MoveOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
