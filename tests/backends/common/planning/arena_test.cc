#include "backends/common/planning/arena.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace graphcc::codegen {
namespace {

// What PackArena promises, by trying each allocation against every one before it.
Arena PackSlowly(const std::vector<Allocation>& all, const std::vector<Allocation>& lenders) {
  std::vector<size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return -all[i].bytes; });
  Arena arena = {std::vector<int64_t>(all.size()), std::vector<std::optional<size_t>>(all.size())};
  std::vector<size_t> placed;  // In order of offset.
  for (const size_t i : order) {
    const auto& [bytes, lifetime, element_bytes] = all[i];
    const auto lowest_gap = [&](std::optional<size_t> lender) {
      int64_t offset = 0;
      for (const size_t other : placed) {
        if (arena.lenders[other] == lender && all[other].lifetime.Overlaps(lifetime) &&
            arena.offsets[other] < offset + bytes) {
          offset = std::max(offset, AlignBuffer(arena.offsets[other] + all[other].bytes, bytes));
        }
      }
      return offset;
    };
    for (size_t k = 0; k < lenders.size() && !arena.lenders[i]; ++k) {
      const Allocation& lender = lenders[k];
      if (lender.element_bytes >= element_bytes && lender.lifetime.first <= lifetime.first &&
          lender.lifetime.last >= lifetime.last && lowest_gap(k) + bytes <= lender.bytes) {
        arena.lenders[i] = k;
      }
    }
    arena.offsets[i] = lowest_gap(arena.lenders[i]);
    if (!arena.lenders[i]) arena.bytes = std::max(arena.bytes, arena.offsets[i] + bytes);
    placed.push_back(i);
    std::ranges::sort(placed, {}, [&](size_t other) { return arena.offsets[other]; });
  }
  return arena;
}

TEST(ArenaTest, EachAllocationTakesTheLowestGapOfTheFirstLenderWithRoom) {
  std::mt19937 random(0);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  for (int round = 0; round < 1000; ++round) {
    const int64_t turns = 1 + below(70);
    std::vector<int64_t> sizes(1 + below(12));
    for (int64_t& size : sizes) size = below(int64_t{2} << below(10));
    const auto make = [&](int64_t count, int64_t latest_start, int64_t longest) {
      std::vector<Allocation> made(count);
      for (Allocation& allocation : made) {
        const int64_t first = below(latest_start + 1);
        allocation = {sizes[below(std::ssize(sizes))],
                      {first, first + below(longest)},
                      int64_t{1} << below(3)};
      }
      return made;
    };
    const std::vector<Allocation> all = make(below(100), turns, 1 + below(turns));
    const std::vector<Allocation> lenders = make(below(3) * below(12), turns / 4, 2 * turns);

    const Arena expected = PackSlowly(all, lenders);
    const Arena arena = PackArena(all, lenders);
    ASSERT_EQ(arena.lenders, expected.lenders) << round;
    ASSERT_EQ(arena.offsets, expected.offsets) << round;
    ASSERT_EQ(arena.bytes, expected.bytes) << round;
  }
}

// As in a gradient: the second half of the program reads the first half's values in reverse.
TEST(ArenaTest, NestedLifetimesFillTheLendersAndThenStackUp) {
  constexpr int64_t kCount = 50'000;
  constexpr int64_t kLenders = kCount / 2;
  std::vector<Allocation> all(kCount);
  for (int64_t i = 0; i < kCount; ++i) all[i] = {100, {i, 2 * kCount - i}};
  const Arena arena = PackArena(all, std::vector<Allocation>(kLenders, {200, {0, 2 * kCount}}));
  for (int64_t i = 0; i < kCount; ++i) {
    ASSERT_EQ(arena.lenders[i], i < kLenders ? std::optional<size_t>(i) : std::nullopt);
    ASSERT_EQ(arena.offsets[i], std::max<int64_t>(i - kLenders, 0) * 128);
  }
}

}  // namespace
}  // namespace graphcc::codegen
