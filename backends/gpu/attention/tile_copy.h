// Brings rows of an operand into shared memory, with zeros for all that lies past its edges.

#pragma once

#include <cstdint>
#include <functional>

#include "backends/gpu/emitters/kernel.h"
#include "backends/gpu/matrix/shared_tile.h"

namespace graphcc::gpu {

struct TileCopy {
  // Copies `count` rows from `first` on. They are there after WaitForCopies and a barrier.
  void Start(Kernel& kernel, const hlo::Index& first, int64_t count) const;

  // A matrix of `rows` by `columns` among the elements of `source`.
  mlir::Value source;
  int64_t rows;
  int64_t columns;
  std::function<hlo::Coordinates(const hlo::Index& row, const hlo::Index& column)> locate;

  SharedTile tile;
  mlir::Type element;  // Holds every value of the source.
  int64_t tile_columns;
  std::function<hlo::Index(const hlo::Index&)> row_in_tile = std::identity();
};

}  // namespace graphcc::gpu
