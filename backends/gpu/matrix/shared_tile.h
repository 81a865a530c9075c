// A matrix in shared memory, laid out so that the same piece of eight neighbouring rows lies in
// eight different groups of banks. A piece is 16 bytes.

#pragma once

#include <cstdint>

#include "backends/common/kernel/kernel_builder.h"

namespace graphcc::gpu {

// The address of the element at `offset`, which may lie outside the buffer. Its constant part is
// added last, where it becomes a part of the instruction.
mlir::Value AddressOf(codegen::KernelBuilder& b, const codegen::Buffer& buffer,
                      const hlo::Index& offset);

// The stages of a pipeline are further rows of one tile.
class SharedTile {
 public:
  // Each row's pieces are permuted by an XOR with its number. A row takes 16, 32 or 64 bytes, or a
  // multiple of 128.
  static SharedTile Swizzled(const codegen::Buffer& memory, int64_t columns) {
    return {memory, columns, /*is_swizzled=*/true};
  }
  // Rows lie `pitch` elements apart, which is a whole number of pieces.
  static SharedTile Padded(const codegen::Buffer& memory, int64_t pitch) {
    return {memory, pitch, /*is_swizzled=*/false};
  }

  mlir::Type element() const { return memory_.element; }  // A storage type.

  mlir::Value Address(codegen::KernelBuilder& b, const hlo::Index& row,
                      const hlo::Index& column) const;

  // A scalar, or a vector that starts at `column` and is aligned to its size.
  mlir::Value Load(codegen::KernelBuilder& b, const hlo::Index& row, const hlo::Index& column,
                   int64_t lanes = 1) const;
  void Store(codegen::KernelBuilder& b, const hlo::Index& row, const hlo::Index& column,
             mlir::Value value) const;

 private:
  SharedTile(const codegen::Buffer& memory, int64_t pitch, bool is_swizzled)
      : memory_(memory), pitch_(pitch), is_swizzled_(is_swizzled) {}

  int64_t ElementBytes() const { return memory_.element.getIntOrFloatBitWidth() / 8; }

  codegen::Buffer memory_;
  int64_t pitch_;
  bool is_swizzled_;
};

}  // namespace graphcc::gpu
