// The instructions by which a warp multiplies small matrices, and those that feed them. All lanes
// of the warp must reach a product or a load of fragments.
//
// One product adds [16, depth] by [depth, 8] to [16, 8]. `element` is f16 or bf16, for a depth of
// 16, or f32, which is rounded to tf32, for a depth of 8. With g = lane / 4 and t = lane % 4, a
// lane holds these (row, column) of 16-bit operands, each with its neighbour in depth:
//
//   left    (g, 2t)  (g + 8, 2t)  (g, 2t + 8)  (g + 8, 2t + 8)    four i32
//   right   (2t, g)  (2t + 8, g)                                  two i32
//   sums    (g, 2t)  (g, 2t + 1)  (g + 8, 2t)  (g + 8, 2t + 1)    four f32
//
// For tf32, read the operands' 2t as t and their 2t + 8 as t + 4.

#pragma once

#include <array>
#include <cstdint>

#include "backends/gpu/emitters/grid.h"
#include "backends/gpu/matrix/shared_tile.h"

namespace graphcc::gpu {

inline constexpr int64_t kMmaRows = 16;
inline constexpr int64_t kMmaColumns = 8;
inline int64_t MmaDepth(mlir::Type element) { return 256 / element.getIntOrFloatBitWidth(); }

// A lane's registers of one matrix.
using Fragment = codegen::Values;

Fragment MultiplyAdd(codegen::KernelBuilder& b, mlir::Type element, mlir::ValueRange left,
                     mlir::ValueRange right, mlir::ValueRange sums);

// Where register `number` of this lane's sums lies in their [16, 8].
hlo::Index RowOfSum(Grid& grid, int64_t number);
hlo::Index ColumnOfSum(Grid& grid, int64_t number);

// Rounds two f32 to f16 or bf16, as one register of an operand.
mlir::Value PackPair(codegen::KernelBuilder& b, mlir::Type element, mlir::Value first,
                     mlir::Value second);

// What runs along the rows of an operand's tile: the depth, or the dimension that is not summed.
enum class Along : uint8_t { kDepth, kFree };

// `row` and `column` name the fragments' corner in the tile, and are multiples of 8.
Fragment LoadLeftFragment(Grid& grid, const SharedTile& tile, Along along, const hlo::Index& row,
                          const hlo::Index& column);
// For two products side by side: 16 columns of the result.
std::array<Fragment, 2> LoadRightFragments(Grid& grid, const SharedTile& tile, Along along,
                                           const hlo::Index& row, const hlo::Index& column);

// Starts to copy 4, 8 or 16 aligned bytes from global to shared memory. Where `is_inside` is given
// and false, nothing is read and zeros are written.
void CopyAsync(codegen::KernelBuilder& b, mlir::Value to, mlir::Value from, int64_t bytes,
               mlir::Value is_inside = nullptr);
// Closes a group of this thread's copies.
void CommitCopies(codegen::KernelBuilder& b);
// Waits for all of this thread's groups but the last `pending`. Others see them after a barrier.
void WaitForCopies(codegen::KernelBuilder& b, int64_t pending);

}  // namespace graphcc::gpu
