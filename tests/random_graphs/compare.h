#pragma once

#include <cstddef>
#include <utility>

#include "hlo/literal/literal.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::random_graphs {

template <typename... Arguments>
llvm::Error Failure(const char* format, Arguments&&... arguments) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Arguments>(arguments)...));
}

// Fails unless each element of result `number` has the expected bits, or else both are NaN.
llvm::Error Compare(size_t number, const hlo::Literal& actual, const hlo::Literal& expected);

}  // namespace graphcc::random_graphs
