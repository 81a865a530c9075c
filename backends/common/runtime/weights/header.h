// The start of a weights file, which docs/weights.md specifies. Users keep these files, so no field
// may ever change its place or its meaning. This is freestanding code.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "backends/common/runtime/checks.h"
#include "backends/common/runtime/weights/checksum.h"

namespace graphcc::runtime {

// Little-endian, like every target.
struct WeightsHeader {
  static constexpr uint64_t kMagic = 0x5743434850415247;  // "GRAPHCCW"
  static constexpr uint32_t kVersion = 1;

  uint64_t FileBytes() const { return sizeof(WeightsHeader) + data_bytes; }
  uint64_t ChecksumOfFields() const {
    return Checksum::Of(this, offsetof(WeightsHeader, header_checksum));
  }

  uint64_t magic;
  uint32_t version;
  uint32_t data_offset;
  uint64_t data_bytes;
  uint64_t data_checksum;
  uint8_t identity[16];  // Code and weights are made for each other, down to every value.
  uint64_t reserved;
  uint64_t header_checksum;
};

static_assert(sizeof(WeightsHeader) == kWeightsHeaderBytes);

// Of the file in memory, and so of the weights after its header.
inline constexpr uint64_t kWeightsAlignment = 64;

}  // namespace graphcc::runtime
