// The sizes that decide how a product is planned.

#pragma once

#include <algorithm>
#include <cstdint>

#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"

namespace graphcc::codegen {

// `batch` products of [rows, depth] by [depth, columns].
struct MatrixSizes {
  // Whether the right operand is small beside the left one or the result.
  bool IsTall() const { return rows >= 4 * std::min(columns, depth); }

  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  int64_t panel_bytes;  // Of one right operand.
};

inline MatrixSizes MatrixSizesOf(hlo::PackedDotOp dot) {
  const auto count = [&](llvm::ArrayRef<int64_t> dimensions) {
    return hlo::Product(hlo::SelectDimensions(hlo::ShapeOf(dot.getLhs()), dimensions));
  };
  return {.batch = count(dot.getBatchDimensions()),
          .rows = count(dot.getFreeDimensions()),
          .columns = hlo::ShapeOf(dot).back(),
          .depth = count(dot.getContractingDimensions()),
          .panel_bytes = hlo::ByteSize(dot.getRhs().getType()) / dot.getRhsBatchSize()};
}

}  // namespace graphcc::codegen
