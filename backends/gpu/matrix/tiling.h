// How a product is divided among blocks and warps.

#pragma once

#include <cstdint>

namespace graphcc::gpu {

// What it takes to bring an operand into shared memory.
struct Fetching {
  int64_t lanes;          // Elements in one piece.
  int64_t registers = 0;  // That a thread needs for each of its pieces.
};

// A piece with padding, or with divisions in its address, keeps its own offset and coordinates.
inline constexpr int64_t kRegistersPerWindowPiece = 4;

// `batch` products of [rows, depth] by [depth, columns].
struct MatrixProblem {
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  int64_t element_bytes;
  bool uses_tensor_cores;
  Fetching left;
  Fetching right;
};

// A block computes [rows, columns] of the result, and fetches `depth` of both operands at a time,
// into one of `stages` buffers. Its warps divide the rows, the columns, and that depth.
struct Tiling {
  int64_t threads() const;

  int64_t rows;
  int64_t columns;
  int64_t depth;
  int64_t warp_rows;
  int64_t warp_columns;
  int64_t slices;  // Of the depth.
  int64_t stages;

  int64_t resident_blocks = 1;  // That fit a multiprocessor.
  double cycles = 0;            // An estimate, for the whole product.
};

Tiling ChooseTiling(const MatrixProblem& problem);

}  // namespace graphcc::gpu
