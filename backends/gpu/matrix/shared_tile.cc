#include "backends/gpu/matrix/shared_tile.h"

#include <algorithm>

#include "backends/gpu/target.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::gpu {
namespace {

using codegen::KernelBuilder;
using hlo::Index;
using mlir::Value;

constexpr int64_t kBankGroups = 8;

// With all eight groups in one row, four neighbouring rows also differ in their pairs of pieces.
Index SwizzleKey(const Index& row, int64_t pieces) {
  if (pieces == kBankGroups) return row % 4 * 2 + row % 8 / 4;
  return row % 8 / (kBankGroups / pieces);
}

}  // namespace

Value AddressOf(KernelBuilder& b, const codegen::Buffer& buffer, const Index& offset) {
  const Value varying = b.Advance(buffer.pointer, offset - offset.constant(), buffer.element);
  return b.Advance(varying, offset.constant(), buffer.element);
}

Value SharedTile::Address(KernelBuilder& b, const Index& row, const Index& column) const {
  if (!is_swizzled_) return AddressOf(b, memory_, row * pitch_ + column);
  const int64_t piece = kVectorBytes / ElementBytes();
  const int64_t pieces = std::min(pitch_ / piece, kBankGroups);
  const int64_t line = pieces * piece;
  codegen::Buffer moved = memory_;
  const Value swizzled = b.create<mlir::arith::XOrIOp>(b.Evaluate(column % line),
                                                       b.Evaluate(SwizzleKey(row, pieces) * piece));
  moved.pointer = b.Advance(memory_.pointer, swizzled, memory_.element);
  return AddressOf(b, moved, row * pitch_ + column / line * line);
}

Value SharedTile::Load(KernelBuilder& b, const Index& row, const Index& column,
                       int64_t lanes) const {
  const mlir::Type type = lanes == 1 ? element() : mlir::VectorType::get(lanes, element());
  return b.create<mlir::LLVM::LoadOp>(type, Address(b, row, column),
                                      std::min(lanes * ElementBytes(), kVectorBytes));
}

void SharedTile::Store(KernelBuilder& b, const Index& row, const Index& column, Value value) const {
  b.create<mlir::LLVM::StoreOp>(
      value, Address(b, row, column),
      std::min(codegen::CountLanes(value) * ElementBytes(), kVectorBytes));
}

}  // namespace graphcc::gpu
