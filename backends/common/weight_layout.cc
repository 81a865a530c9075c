#include "backends/common/weight_layout.h"

#include "backends/common/planning/arena.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace graphcc::codegen {

int64_t WeightLayout::Place(const hlo::Literal& value) {
  const llvm::ArrayRef<char> bytes = value.bytes();
  const uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(bytes.data(), bytes.size()));
  for (const size_t i : llvm::make_second_range(llvm::make_range(by_hash_.equal_range(hash)))) {
    if (weights_[i].value.bytes() == bytes) return weights_[i].offset;
  }
  const int64_t offset = AlignBuffer(bytes_, std::ssize(bytes));
  by_hash_.emplace(hash, weights_.size());
  weights_.push_back({offset, value});
  bytes_ = offset + std::ssize(bytes);
  return offset;
}

}  // namespace graphcc::codegen
