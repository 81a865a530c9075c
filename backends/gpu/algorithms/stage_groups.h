// Stages with the masks 256, 128 and 64 mix only the eight elements whose numbers differ in those
// bits. That holds at every level: a block takes such a group of thousands into shared memory, and
// a thread takes a group of eight from there into its registers.
//
// A mask of all ones, such as 511, also flips the bits that the group leaves out. So the upper half
// of its group counts from the other end.

#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::gpu {

// Moves the low bits of `x` to where `bits` are set. T is int64_t or Lanes.
template <typename T>
T Deposit(T x, uint64_t bits) {
  T result = x & 0;
  while (bits != 0) {
    const int low = std::countr_zero(bits);
    const int count = std::countr_one(bits >> low);
    const int64_t run = (int64_t{1} << count) - 1;
    result = result | ((x & run) << low);
    x = x >> count;
    bits ^= run << low;
  }
  return result;
}

// Element `member` of group `number` is First(number) ^ Offset(member).
struct StageGroup {
  // `count` is a power of two, and at least the number of elements in all groups.
  template <typename T>
  T First(T number, int64_t count) const {
    return Deposit(number, (count - 1) & ~bits);
  }

  template <typename T>
  T Offset(T member) const {
    const T spread = Deposit(member, bits);
    return flipped == 0 ? spread : spread ^ (((spread >> mirror_bit) & 1) * flipped);
  }

  hlo::Dims masks;    // Of its stages, in terms of members.
  uint64_t bits = 0;  // In which the members differ.
  int mirror_bit = 0;
  int64_t flipped = 0;  // In the members that have `mirror_bit` set.
};

// Cuts stages into as few runs as have groups of `size`, with `neighbours` that lie side by side.
// Both are powers of two.
std::vector<StageGroup> GroupStages(llvm::ArrayRef<int64_t> masks, int64_t size,
                                    int64_t neighbours);

}  // namespace graphcc::gpu
