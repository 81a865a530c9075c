// Each file in finds/TARGET/ once broke a reader, and must be refused. Those in samples/TARGET/ are
// sound, and show that the target reaches its reader.

#include <filesystem>
#include <string>

#include "gtest/gtest.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tests/fuzz/targets.h"

namespace graphcc::fuzz {
namespace {

// Says how many files there were.
int Replay(const std::filesystem::path& root, Outcome expected) {
  int count = 0;
  for (const auto& folder : std::filesystem::directory_iterator(root)) {
    const Target* target = FindTarget(folder.path().filename().string());
    EXPECT_NE(target, nullptr) << folder;
    if (target == nullptr) continue;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      const auto content = llvm::MemoryBuffer::getFile(file.path().string());
      EXPECT_EQ(target->read((*content)->getBuffer(), testing::TempDir()), expected) << file;
      ++count;
    }
  }
  return count;
}

TEST(ReplayTest, FindsAreRefused) { EXPECT_GT(Replay("tests/fuzz/finds", Outcome::kRefused), 0); }

TEST(ReplayTest, SamplesAreRead) { EXPECT_GT(Replay("tests/fuzz/samples", Outcome::kRead), 0); }

}  // namespace
}  // namespace graphcc::fuzz
