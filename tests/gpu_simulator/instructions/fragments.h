// Which element of a matrix each lane holds, after the PTX manual's sections "Matrix Fragments for
// mma.m16n8k4", "m16n8k8" and "m16n8k16 with floating point type", and "ldmatrix". Element `i` of a
// fragment counts through the lane's registers, the lower half of each first.

#pragma once

namespace graphcc::simulator {

struct Position {
  int row;
  int column;
};

// The manual's groupID and threadID_in_group.
constexpr int GroupOf(int lane) { return lane >> 2; }
constexpr int PlaceInGroup(int lane) { return lane % 4; }

// A is 16 by k. A register holds two f16 or bf16, or one TF32.
constexpr Position InA16Bit(int lane, int i) {
  return {GroupOf(lane) + (i % 4 < 2 ? 0 : 8), PlaceInGroup(lane) * 2 + (i & 1) + (i < 4 ? 0 : 8)};
}

constexpr Position InATf32(int lane, int i) {
  return {GroupOf(lane) + (i % 2 == 0 ? 0 : 8), PlaceInGroup(lane) + (i < 2 ? 0 : 4)};
}

// B is k by 8.
constexpr Position InB16Bit(int lane, int i) {
  return {PlaceInGroup(lane) * 2 + (i & 1) + (i < 2 ? 0 : 8), GroupOf(lane)};
}

constexpr Position InBTf32(int lane, int i) {
  return {PlaceInGroup(lane) + (i == 0 ? 0 : 4), GroupOf(lane)};
}

// C and D are 16 by 8.
constexpr Position InAccumulator(int lane, int i) {
  return {GroupOf(lane) + (i < 2 ? 0 : 8), PlaceInGroup(lane) * 2 + (i & 1)};
}

// ldmatrix reads rows of eight 16-bit elements, and lane `row` gives a row's address. Each matrix
// is eight rows and fills one register, of which four neighbouring lanes hold a row or a column.
constexpr Position InLoadedRows(int lane, int i, bool is_transposed) {
  const int first_row = i / 2 * 8, along = PlaceInGroup(lane) * 2 + (i & 1);
  return is_transposed ? Position{first_row + along, GroupOf(lane)}
                       : Position{first_row + GroupOf(lane), along};
}

}  // namespace graphcc::simulator
