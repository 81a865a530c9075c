// Makes a handler from what one lane computes: Lanewise([](float a, float b) { return a + b; }).

#pragma once

#include <cstdint>
#include <utility>

#include "tests/gpu_simulator/machine/warp.h"

namespace graphcc::simulator {

template <typename Function, typename... Sources, size_t... kIndices>
void RunLanes(Warp& warp, const Instruction& instruction, Mask lanes,
              std::index_sequence<kIndices...> /*unused*/) {
  const std::array<const Row*, sizeof...(Sources)> sources = {
      warp.Source(instruction.operands[kIndices + 1])...};
  Row* target = warp.Target(instruction.operands[0]);
  const auto run = [&](int lane) {
    Set(target, lane, Function()(Get<Sources>(sources[kIndices], lane)...));
  };
  if (lanes != kAllLanes) {
    for (const int lane : Each(lanes)) run(lane);
    return;
  }
  // The target may be a source, but no lane touches another's part of it.
#pragma clang loop vectorize(assume_safety) unroll(disable)
  for (int lane = 0; lane < kWarpSize; ++lane) run(lane);
}

template <typename Function, typename Value, typename... Sources>
Handler HandlerOf(Value (Function::* /*unused*/)(Sources...) const) {
  return [](Warp& warp, const Instruction& instruction, Mask lanes) {
    RunLanes<Function, Sources...>(warp, instruction, lanes, std::index_sequence_for<Sources...>());
  };
}

template <typename Function>
Handler Lanewise(Function /*unused*/) {
  return HandlerOf(&Function::operator());
}

// These call `make` with a value of the C++ type for `type`. They give null if there is none.

template <typename Make>
Handler ForBits(Type type, Make make) {
  if (type.kind == Type::kPredicate) return nullptr;
  if (type.bytes == 2) return make(uint16_t{});
  return type.bytes == 4 ? make(uint32_t{}) : type.bytes == 8 ? make(uint64_t{}) : nullptr;
}

template <typename Make>
Handler ForInteger(Type type, Make make) {
  if (type.kind == Type::kUnsigned) return ForBits(type, make);
  if (type.kind != Type::kSigned) return nullptr;
  return ForBits(type, [&]<typename T>(T) { return make(std::make_signed_t<T>{}); });
}

// Only conversions and memory have 8-bit types.
template <typename Make>
Handler ForIntegerOrByte(Type type, Make make) {
  if (type.bytes != 1 || type == kPred) return ForInteger(type, make);
  return type.kind == Type::kSigned ? make(int8_t{}) : make(uint8_t{});
}

// For what does not care about the bits above a type's own.
template <typename Make>
Handler ForRows(Type type, Make make) {
  return type.is_wide() ? make(uint64_t{}) : make(uint32_t{});
}

inline Handler Copy(Type type) {
  return ForRows(type, []<typename T>(T) { return Lanewise([](T a) { return a; }); });
}

inline Handler Sum(Type type) {
  return ForRows(type, []<typename T>(T) { return Lanewise([](T a, T b) { return a + b; }); });
}

}  // namespace graphcc::simulator
