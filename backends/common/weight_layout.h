#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::codegen {

struct Weight {
  int64_t offset;
  hlo::Literal value;
};

// The weights of an object, in the order of their first use. Equal bytes are stored once, whichever
// of the object's programs asks for them.
class WeightLayout {
 public:
  // The offset of `value`.
  int64_t Place(const hlo::Literal& value);

  llvm::ArrayRef<Weight> weights() const { return weights_; }
  int64_t bytes() const { return bytes_; }

 private:
  std::vector<Weight> weights_;
  std::unordered_multimap<uint64_t, size_t> by_hash_;
  int64_t bytes_ = 0;
};

}  // namespace graphcc::codegen
