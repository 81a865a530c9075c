#include "tests/gpu_simulator/machine/access.h"

#include <cstring>

namespace graphcc::simulator {
namespace {

[[noreturn, gnu::noinline]] void ReportOutOfBounds(int lane, std::string_view space,
                                                   uint64_t address) {
  throw Fault{lane, Concat("out-of-bounds access, at ", space, " address ", Hex(address)),
              Result::kIllegalAddress};
}

[[noreturn, gnu::noinline]] void ReportMisaligned(int lane, uint64_t address, int bytes) {
  throw Fault{lane, Concat("misaligned access of ", bytes, " bytes, at address ", Hex(address)),
              Result::kMisalignedAddress};
}

uint8_t* LocateShared(Warp& warp, const Access& access, int lane, uint32_t address) {
  SharedMemory& shared = warp.block().shared;
  const Thread thread = {warp.index(), lane};
  if (access.kind == Access::kRead) return shared.Read(thread, address, access.bytes);
  if (access.kind == Access::kAtomic) return shared.Update(thread, address, access.bytes);
  return shared.Write(thread, address, access.bytes, (*access.values)[lane].data());
}

uint8_t* LocateIn(Space space, Warp& warp, const Access& access, int lane, uint64_t address) {
  Block& block = warp.block();
  switch (space) {
    case Space::kGlobal:
      return LocateGlobal(warp, lane, address, access.bytes);
    case Space::kShared:
      return LocateShared(warp, access, lane, address);
    case Space::kLocal:
      if (Region{0, block.kernel.local_bytes}.Holds(address, access.bytes)) {
        return warp.local(lane) + address;
      }
      ReportOutOfBounds(lane, "local", address);
    case Space::kParameter:
      if (Region{0, block.parameters.size()}.Holds(address, access.bytes)) {
        return &block.parameters[address];
      }
      ReportOutOfBounds(lane, "parameter", address);
    default:
      for (const Space inner : {Space::kShared, Space::kLocal, Space::kParameter}) {
        const uint64_t within = address - WindowOf(inner);
        if (within >> 32 == 0) return LocateIn(inner, warp, access, lane, within);
      }
      return LocateGlobal(warp, lane, address, access.bytes);
  }
}

// A copy of a constant size needs no call.
void Store(uint8_t* place, const Bytes& value, int bytes) {
  if (bytes == 4) {
    std::memcpy(place, value.data(), 4);
  } else if (bytes == 16) {
    std::memcpy(place, value.data(), 16);
  } else {
    std::memcpy(place, value.data(), bytes);
  }
}

}  // namespace

void CheckAlignment(int lane, uint64_t address, int bytes) {
  if ((address & (bytes - 1)) != 0) ReportMisaligned(lane, address, bytes);
}

uint8_t* LocateGlobal(Warp& warp, int lane, uint64_t address, int bytes) {
  uint8_t* place = warp.block().global.Find(address, bytes);
  if (place == nullptr) ReportOutOfBounds(lane, "global", address);
  return place;
}

PerLane<uint8_t*> Locate(Warp& warp, const Access& access, Mask lanes) {
  PerLane<uint8_t*> places;
  const Row* base = warp.Source(access.base);
  for (const int lane : Each(lanes)) {
    const uint64_t address = Get<uint64_t>(base, lane) + access.offset;
    CheckAlignment(lane, address, access.bytes);
    if (access.space == Space::kGlobal) {
      places[lane] = LocateGlobal(warp, lane, address, access.bytes);
    } else if (access.space == Space::kShared) {
      places[lane] = LocateShared(warp, access, lane, address);
    } else {
      places[lane] = LocateIn(access.space, warp, access, lane, address);
    }
    if (access.kind == Access::kWrite) Store(places[lane], (*access.values)[lane], access.bytes);
  }
  return places;
}

}  // namespace graphcc::simulator
