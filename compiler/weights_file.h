// Weights that are kept outside their object.

#pragma once

#include <vector>

#include "backends/common/runtime/weights/header.h"
#include "backends/common/weight_layout.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc {

class WeightsFile {
 public:
  explicit WeightsFile(codegen::WeightLayout layout);

  const runtime::WeightsHeader& header() const { return header_; }

  // The whole file, without a copy of the weights. The pieces last as long as this does.
  std::vector<llvm::StringRef> Pieces() const;

 private:
  codegen::WeightLayout layout_;
  runtime::WeightsHeader header_;
};

// Whether `content` starts as one does.
bool IsWeightsFile(llvm::StringRef content);

}  // namespace graphcc
