// The layouts from the PTX manual must agree with a second source: CUTLASS's traits, in
// cute/atom/mma_traits_sm80.hpp and copy_traits_sm75.hpp.
//
// A trait maps a lane and an element of its fragment to an offset. It splits each into digits, the
// fastest first, and adds up the digits times their strides.

#include "tests/gpu_simulator/instructions/fragments.h"

#include <vector>

#include "gtest/gtest.h"

namespace graphcc::simulator {
namespace {

struct Digits {
  int operator()(int index) const {
    int offset = 0;
    for (size_t i = 0; i < shape.size(); index /= shape[i++])
      offset += index % shape[i] * strides[i];
    return offset;
  }

  int size() const {
    int product = 1;
    for (const int extent : shape) product *= extent;
    return product;
  }

  std::vector<int> shape;
  std::vector<int> strides;
};

template <typename Offset>
void ExpectLayout(Offset offset, const Digits& lanes, const Digits& elements) {
  ASSERT_EQ(lanes.size(), 32);
  for (int lane = 0; lane < 32; ++lane) {
    for (int i = 0; i < elements.size(); ++i) {
      EXPECT_EQ(offset(lane, i), lanes(lane) + elements(i)) << "lane " << lane << ", element " << i;
    }
  }
}

// CUTLASS counts A and C as m + 16 k and m + 16 n, and B as n + 8 k.
auto ByColumns(Position (*place)(int, int)) {
  return [=](int lane, int i) { return place(lane, i).row + 16 * place(lane, i).column; };
}

auto ByRows(Position (*place)(int, int)) {
  return [=](int lane, int i) { return 8 * place(lane, i).row + place(lane, i).column; };
}

TEST(Fragments, M16N8K16) {
  ExpectLayout(ByColumns(InA16Bit), {{4, 8}, {32, 1}}, {{2, 2, 2}, {16, 8, 128}});
  ExpectLayout(ByRows(InB16Bit), {{4, 8}, {16, 1}}, {{2, 2}, {8, 64}});
}

TEST(Fragments, M16N8K8) {
  ExpectLayout(ByColumns(InA16Bit), {{4, 8}, {32, 1}}, {{2, 2}, {16, 8}});
  ExpectLayout(ByRows(InB16Bit), {{4, 8}, {16, 1}}, {{2}, {8}});
}

TEST(Fragments, M16N8K8OfTf32) {
  ExpectLayout(ByColumns(InATf32), {{4, 8}, {16, 1}}, {{2, 2}, {8, 64}});
  ExpectLayout(ByRows(InBTf32), {{4, 8}, {8, 1}}, {{2}, {32}});
}

TEST(Fragments, M16N8K4OfTf32) {
  ExpectLayout(ByColumns(InATf32), {{4, 8}, {16, 1}}, {{2}, {8}});
  ExpectLayout(ByRows(InBTf32), {{4, 8}, {8, 1}}, {{1}, {0}});
}

TEST(Fragments, Accumulator) {
  ExpectLayout(ByColumns(InAccumulator), {{4, 8}, {32, 1}}, {{2, 2}, {16, 8}});
}

// The traits of copies count bits, and lane `row` gives the address of those from 128 * row.
auto LoadedBit(bool is_transposed) {
  return [=](int lane, int bit) {
    const auto [row, column] = InLoadedRows(lane, bit / 16, is_transposed);
    return 128 * row + 16 * column + bit % 16;
  };
}

TEST(Fragments, LoadOfFourMatrices) {
  ExpectLayout(LoadedBit(/*is_transposed=*/false), {{32}, {32}}, {{32, 4}, {1, 1024}});
  ExpectLayout(LoadedBit(/*is_transposed=*/true), {{4, 8}, {256, 16}},
               {{16, 2, 4}, {1, 128, 1024}});
}

}  // namespace
}  // namespace graphcc::simulator
