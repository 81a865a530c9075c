#include "tests/random_graphs/compare.h"

#include <cmath>

#include "compiler/running/comparison.h"
#include "hlo/ir/types.h"
#include "hlo/literal/scalar.h"
#include "tests/random_graphs/graph.h"

namespace graphcc::random_graphs {
namespace {

// Whether the bits are the same, or else both are NaN.
bool Agree(llvm::ArrayRef<char> a, llvm::ArrayRef<char> b, const hlo::ScalarType& type) {
  const auto is_nan = [&](llvm::ArrayRef<char> x) {
    return std::isnan(type.ToFloat(type.Load(x, 0)));
  };
  return a == b || (type.is_float() && is_nan(a) && is_nan(b));
}

}  // namespace

llvm::Error Compare(size_t number, const hlo::Literal& actual, const hlo::Literal& expected) {
  if (actual.bytes() == expected.bytes()) return llvm::Error::success();
  const mlir::Type part = hlo::ComponentType(expected.element_type());
  const hlo::ScalarType type(part);
  const size_t size = hlo::ElementBytes(part);
  for (size_t offset = 0; offset < expected.bytes().size(); offset += size) {
    if (Agree(actual.bytes().slice(offset, size), expected.bytes().slice(offset, size), type)) {
      continue;
    }
    const int64_t i = offset / hlo::ElementBytes(expected.element_type());
    return Failure("element {0} of result {1}, {2}, is {3} and not {4}", i, number,
                   hlo::FormatType(expected.type()), FormatElement(actual, i),
                   FormatElement(expected, i));
  }
  return llvm::Error::success();
}

}  // namespace graphcc::random_graphs
