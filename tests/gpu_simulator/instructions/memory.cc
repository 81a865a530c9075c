// Loads, stores, atomics and asynchronous copies. One warp runs at a time, so every order and scope
// that an instruction can ask for already holds.

#include <algorithm>
#include <cstring>

#include "tests/gpu_simulator/instructions/decoder.h"
#include "tests/gpu_simulator/instructions/float_formats.h"
#include "tests/gpu_simulator/machine/access.h"

namespace graphcc::simulator {
namespace {

template <typename T>
T ValueAt(const uint8_t* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

// The address is the last operand.
Access AccessOf(const Instruction& instruction, Access::Kind kind, int bytes) {
  return {kind, instruction.space, instruction.operands[instruction.operand_count - 1],
          instruction.immediate, bytes};
}

void EmitAccess(Decoder& d, Handler run, int address, int bytes, const std::vector<Slot>& results,
                std::vector<Slot> sources) {
  Space space = d.TakeSpace();
  const syntax::Operand& operand = d.Operand(address);
  if (!operand.name.empty() && d.Find(operand.name).space != Space::kRegister) {
    space = d.Find(operand.name).space;
  }
  if (space == Space::kShared || space == Space::kGeneric) d.builder().NoteSharedAccess(bytes);
  sources.push_back(d.Base(address));
  Instruction& instruction = d.Emit(run, results, sources);
  instruction.space = space;
  instruction.immediate = operand.number;
}

void TakeOrdering(Decoder& d) {
  d.TakeAny({"volatile", "weak", "relaxed", "acquire", "release", "acq_rel", "sc"});
  d.TakeAny({"cta", "gpu", "gl", "sys"});
}

int TakeVectorLength(Decoder& d, Type type) {
  const int length = d.Take("v4") ? 4 : d.Take("v2") ? 2 : 1;
  d.Expect(length * type.bytes <= sizeof(Bytes));
  return length;
}

Type AsInteger(Type type) { return type.is_float() ? Type{Type::kUnsigned, type.bytes} : type; }

template <typename T>
void Load(Warp& warp, const Instruction& instruction, Mask lanes) {
  const int length = instruction.result_count;
  const auto places = Locate(warp, AccessOf(instruction, Access::kRead, length * sizeof(T)), lanes);
  for (int i = 0; i < length; ++i) {
    Row* target = warp.Target(instruction.operands[i]);
    for (const int lane : Each(lanes)) Set(target, lane, ValueAt<T>(places[lane] + i * sizeof(T)));
  }
}

// A kernel's parameter is the same for all threads, so it is read as a constant.
bool DecodeParameterLoad(Decoder& d, Type type) {
  const syntax::Operand& address = d.Operand(1);
  const Region* parameter = address.name.empty() ? nullptr : d.Find(address.name).kernel_parameter;
  if (parameter == nullptr || parameter->bytes != type.bytes || type.bytes < 4 ||
      address.number != 0 || !d.Take("param")) {
    return false;
  }
  d.Emit(Copy(type), {d.Target(0, type)}, {d.builder().ParameterAt(parameter->start, type.bytes)});
  return true;
}

void DecodeLoad(Decoder& d) {
  TakeOrdering(d);
  d.Take("nc");
  d.TakeAny({"ca", "cg", "cs", "lu", "cv"});
  const Type type = AsInteger(d.TakeType());
  const int length = TakeVectorLength(d, type);
  if (length == 1 && DecodeParameterLoad(d, type)) return;
  const Handler run = ForIntegerOrByte(type, []<typename T>(T) -> Handler { return Load<T>; });
  EmitAccess(d, run, 1, length * type.bytes, d.Targets(0, length, type), {});
}

template <typename T>
void Store(Warp& warp, const Instruction& instruction, Mask lanes) {
  const int length = instruction.operand_count - 1;
  PerLane<Bytes> values;
  for (int i = 0; i < length; ++i) {
    const Row* source = warp.Source(instruction.operands[i]);
    for (const int lane : Each(lanes)) {
      const T value = Get<T>(source, lane);
      std::memcpy(&values[lane][i * sizeof(T)], &value, sizeof(T));
    }
  }
  Access access = AccessOf(instruction, Access::kWrite, length * sizeof(T));
  access.values = &values;
  Locate(warp, access, lanes);
}

void DecodeStore(Decoder& d) {
  TakeOrdering(d);
  d.TakeAny({"wb", "cg", "cs", "wt"});
  const Type type = AsInteger(d.TakeType());
  const int length = TakeVectorLength(d, type);
  const Handler run = ForIntegerOrByte(type, []<typename T>(T) -> Handler { return Store<T>; });
  EmitAccess(d, run, 0, length * type.bytes, {}, d.Sources(1, length, type));
}

// `update` takes the old value and two operands.
template <typename T, typename Update>
Handler Atomic(Update /*update*/) {
  return [](Warp& warp, const Instruction& instruction, Mask lanes) {
    const auto places = Locate(warp, AccessOf(instruction, Access::kAtomic, sizeof(T)), lanes);
    for (const int lane : Each(lanes)) {
      const T old = ValueAt<T>(places[lane]);
      const T value = Update()(old, Get<T>(warp.Source(instruction.operands[1]), lane),
                               Get<T>(warp.Source(instruction.operands[2]), lane));
      std::memcpy(places[lane], &value, sizeof value);
      Set(warp.Target(instruction.operands[0]), lane, old);
    }
  };
}

Handler IntegerAtomic(std::string_view name, Type type) {
  return ForInteger(type, [&]<typename T>(T) -> Handler {
    if (name == "add") return Atomic<T>([](BitsOf<T> a, BitsOf<T> b, T) { return a + b; });
    if (name == "min") return Atomic<T>([](T a, T b, T) { return std::min(a, b); });
    if (name == "max") return Atomic<T>([](T a, T b, T) { return std::max(a, b); });
    if constexpr (std::is_unsigned_v<T>) {
      if (name == "and") return Atomic<T>([](T a, T b, T) { return a & b; });
      if (name == "or") return Atomic<T>([](T a, T b, T) { return a | b; });
      if (name == "xor") return Atomic<T>([](T a, T b, T) { return a ^ b; });
      if (name == "exch") return Atomic<T>([](T, T b, T) { return b; });
      if (name == "cas") return Atomic<T>([](T a, T b, T c) { return a == b ? c : a; });
      if (name == "inc") return Atomic<T>([](T a, T b, T) { return a >= b ? 0 : a + 1; });
      if (name == "dec") return Atomic<T>([](T a, T b, T) { return a == 0 || a > b ? b : a - 1; });
    }
    return nullptr;
  });
}

Handler FloatAtomicSum(Type type, bool is_shared) {
  if (type == kF32 && !is_shared) {  // In global memory, this one flushes subnormals.
    return Atomic<float>([](float a, float b, float) {
      return FlushSubnormal(Narrow<float>(FlushSubnormal(a) + FlushSubnormal(b)));
    });
  }
  return ForFloat(type, []<typename T>(T) {
    return Atomic<T>([](T a, T b, T) { return Narrow<T>(Widen(a) + Widen(b)); });
  });
}

// atom, and red, which has no result.
void DecodeAtomic(Decoder& d) {
  TakeOrdering(d);
  d.Take("noftz");
  const std::string_view name =
      d.TakeAny({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  const Type type = d.TakeType();
  const Handler run = type.is_float() && name == "add" ? FloatAtomicSum(type, d.Has("shared"))
                                                       : IntegerAtomic(name, type);
  const int address = d.opcode() == "atom" ? 1 : 0;
  EmitAccess(d, run, address, type.bytes, {address == 1 ? d.Target(0, type) : d.Temporary(type)},
             {d.Source(address + 1, type), d.Source(address + (name == "cas" ? 2 : 1), type)});
}

// The operands are the two addresses with their offsets, and how many bytes are read. The rest of
// the target becomes zeros.
void StartCopy(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto operand = [&](int index) { return warp.Source(instruction.operands[index]); };
  const int bytes = instruction.immediate;
  PendingCopies& pending = warp.pending();
  for (const int lane : Each(lanes)) {
    const uint32_t to = Get<uint32_t>(operand(0), lane) + Get<uint32_t>(operand(1), lane);
    const uint64_t from = Get<uint64_t>(operand(2), lane) + Get<uint64_t>(operand(3), lane);
    const uint32_t read = Get<uint32_t>(operand(4), lane);
    if (read > bytes) throw Fault{lane, Concat("a copy of ", bytes, " bytes cannot read ", read)};
    CheckAlignment(lane, to, bytes);
    Bytes value = {};
    if (read != 0) {
      CheckAlignment(lane, from, bytes);
      std::memcpy(value.data(), LocateGlobal(warp, lane, from, read), read);
    }
    warp.block().shared.StartCopy({warp.index(), lane}, to, bytes, value.data());
    pending.copies.push_back({lane, pending.open_group[lane], to, bytes, value});
  }
}

void CommitCopies(Warp& warp, const Instruction& /*instruction*/, Mask lanes) {
  for (const int lane : Each(lanes)) ++warp.pending().open_group[lane];
}

void WaitForCopies(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.FinishCopies(lanes, instruction.immediate);
}

void DecodeCopy(Decoder& d) {
  d.Expect(d.Take("async"));
  if (d.Take("commit_group")) {
    d.Emit(CommitCopies);
  } else if (d.Take("wait_group")) {
    d.Emit(WaitForCopies).immediate = d.Number(0) + 1;
  } else if (d.Take("wait_all")) {
    d.Emit(CommitCopies);
    d.Emit(WaitForCopies).immediate = 1;
  } else {
    const uint64_t bytes = d.Number(2);
    d.Expect(d.Take("cg") ? bytes == 16
                          : d.Take("ca") && (bytes == 4 || bytes == 8 || bytes == 16));
    d.Expect(d.TakeSpace() == Space::kShared && d.Take("global"));
    d.TakeAny({"L2::64B", "L2::128B", "L2::256B"});
    d.builder().NoteSharedAccess(bytes);
    d.Emit(StartCopy, {},
           {d.Base(0), d.Constant(d.Operand(0).number), d.Base(1), d.Constant(d.Operand(1).number),
            d.Source(d.operand_count() > 3 ? 3 : 2, kU32)})
        .immediate = bytes;
  }
}

// cvta converts to a generic address, and cvta.to from one.
void DecodeAddressConversion(Decoder& d) {
  const uint64_t window = WindowOf(d.TakeSpace());
  d.Expect(d.Take("u64"));
  d.Emit(Sum(kU64), {d.Target(0, kU64)},
         {d.Source(1, kU64), d.Constant(d.Take("to") ? -window : window)});
}

constexpr Opcode kOpcodes[] = {
    {"ld", DecodeLoad},
    {"st", DecodeStore},
    {"atom", DecodeAtomic},
    {"red", DecodeAtomic},
    {"cp", DecodeCopy},
    {"cvta", DecodeAddressConversion},
    {"fence", TakeOrdering},
    {"membar", TakeOrdering},
    {"griddepcontrol", [](Decoder& d) { d.TakeAny({"wait", "launch_dependents"}); }},
};

}  // namespace

Opcodes MemoryOpcodes() { return kOpcodes; }

}  // namespace graphcc::simulator
