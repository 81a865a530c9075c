#include "compiler/frontends/vhlo/rehearsal.h"

#include <sys/mman.h>

#include <cstdlib>
#include <ctime>

#include "gtest/gtest.h"

namespace graphcc::vhlo {
namespace {

constexpr Allowance kAllowance = {.memory_bytes = 64 << 20, .cpu_seconds = 1};

void Reserve(size_t bytes) {
  if (mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) abort();
}

TEST(RehearsalTest, ChangesStayInTheCopy) {
  int runs = 0;
  EXPECT_TRUE(SurvivesRehearsal([&] { ++runs; }, kAllowance));
  EXPECT_EQ(runs, 0);
}

TEST(RehearsalTest, CrashIsContained) { EXPECT_FALSE(SurvivesRehearsal(abort, kAllowance)); }

TEST(RehearsalTest, OnlyNewMemoryCounts) {
  Reserve(2 * kAllowance.memory_bytes);
  EXPECT_TRUE(SurvivesRehearsal([] { Reserve(kAllowance.memory_bytes / 2); }, kAllowance));
  EXPECT_FALSE(SurvivesRehearsal([] { Reserve(2 * kAllowance.memory_bytes); }, kAllowance));
}

// The loop counts CPU time, as the limit does, so the machine's load plays no part.
TEST(RehearsalTest, WorkPastTheAllowanceIsStopped) {
  auto work = [] {
    while (std::clock() < 10 * CLOCKS_PER_SEC) {
    }
  };
  EXPECT_FALSE(SurvivesRehearsal(work, kAllowance));
}

}  // namespace
}  // namespace graphcc::vhlo
