// A warp's 32 lanes, and sets of them.

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>

#include "tests/gpu_simulator/ptx/error.h"

namespace graphcc::simulator {

inline constexpr int kWarpSize = 32;

template <typename T>
using PerLane = std::array<T, kWarpSize>;

// The most that a lane moves at once.
using Bytes = std::array<uint8_t, 16>;

using Mask = uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

inline Mask Only(int lane) { return Mask{1} << lane; }
inline bool Has(Mask lanes, int lane) { return (lanes & Only(lane)) != 0; }
inline int FirstOf(Mask lanes) { return std::countr_zero(lanes); }

// for (int lane : Each(mask))
class Each {
 public:
  explicit Each(Mask lanes) : lanes_(lanes) {}

  Each begin() const { return *this; }
  Each end() const { return Each(0); }
  int operator*() const { return FirstOf(lanes_); }
  void operator++() { lanes_ &= lanes_ - 1; }
  bool operator==(const Each&) const = default;

 private:
  Mask lanes_;
};

// What a lane of the running warp did wrong. The launch adds where it happened.
struct Fault {
  int lane;
  std::string message;
  Result result = Result::kLaunchFailed;
};

// Unwritten memory holds this, which is a NaN in every float type.
inline constexpr uint8_t kPoison = 0xff;

}  // namespace graphcc::simulator
