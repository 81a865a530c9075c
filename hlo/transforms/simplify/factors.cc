#include "hlo/transforms/simplify/factors.h"

#include <set>

namespace graphcc::hlo::simplify {

std::optional<Factors> Factors::Of(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b) {
  if (Product(a) == 0) return std::nullopt;
  std::set<int64_t> boundaries;
  for (const llvm::ArrayRef<int64_t> shape : {a, b}) {
    for (size_t d = 1; d <= shape.size(); ++d) boundaries.insert(Product(shape.take_front(d)));
  }
  Factors factors;
  int64_t before = 1;
  for (const int64_t boundary : boundaries) {
    if (boundary % before != 0) return std::nullopt;
    if (boundary > before) factors.sizes.push_back(boundary / before);
    before = boundary;
  }
  return factors;
}

Dims Factors::In(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> dimensions) const {
  Dims numbers;
  for (const int64_t d : dimensions) {
    const int64_t first = Product(shape.take_front(d));
    int64_t before = 1;
    for (auto [number, size] : llvm::enumerate(sizes)) {
      if (before >= first && before < first * shape[d]) numbers.push_back(number);
      before *= size;
    }
  }
  return numbers;
}

}  // namespace graphcc::hlo::simplify
