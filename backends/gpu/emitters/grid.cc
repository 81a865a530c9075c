#include "backends/gpu/emitters/grid.h"

#include <utility>

#include "backends/gpu/emitters/intrinsics.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

using hlo::Coordinates;
using hlo::Index;

constexpr unsigned kSharedAddressSpace = 3;
constexpr int64_t kSharedAlignment = 128;
constexpr llvm::StringLiteral kSharedName = "shared";

mlir::LLVM::GlobalOp SharedMemory(mlir::ModuleOp module) {
  if (auto first = mlir::dyn_cast<mlir::LLVM::GlobalOp>(module.getBody()->front())) return first;
  auto b = mlir::OpBuilder::atBlockBegin(module.getBody());
  return b.create<mlir::LLVM::GlobalOp>(
      module.getLoc(), mlir::LLVM::LLVMArrayType::get(b.getI8Type(), 0), /*isConstant=*/false,
      mlir::LLVM::Linkage::External, kSharedName, mlir::Attribute(), kSharedAlignment,
      kSharedAddressSpace);
}

}  // namespace

Index Grid::Thread() {
  if (!thread_) {
    const mlir::OpBuilder::InsertionGuard guard(b_);
    b_.setInsertionPointToStart(&function_.front());
    thread_ = threads_ == 1 ? Index(0) : b_.Variable(ThreadNumber(b_), {0, threads_ - 1});
  }
  return *thread_;
}

void Grid::IfBelow(const Index& index, int64_t size, llvm::function_ref<void(const Index&)> body) {
  const mlir::Value is_below = b_.IsBelow(index, size);
  if (!is_below) return body(index);
  b_.If(is_below,
        [&] { body(size == 1 ? Index(0) : b_.Variable(b_.Evaluate(index), {0, size - 1})); });
}

void Grid::ForBlocks(llvm::ArrayRef<int64_t> shape,
                     llvm::function_ref<void(const Coordinates&)> body) {
  const int64_t count = hlo::Product(shape);
  if (count == 0) return;
  const int64_t earlier = std::exchange(blocks_, blocks_ + count);
  IfBelow(b_.Variable(BlockNumber(b_), {0, INT32_MAX}) - earlier, count,
          [&](const Index& block) { body(Delinearize(block, shape)); });
}

void Grid::ForThreads(llvm::ArrayRef<int64_t> shape,
                      llvm::function_ref<void(const Coordinates&)> body) {
  const int64_t count = hlo::Product(shape);
  ForBlocks(llvm::divideCeilSigned(count, threads_), [&](const Coordinates& block) {
    IfBelow(block[0] * threads_ + Thread(), count,
            [&](const Index& position) { body(Delinearize(position, shape)); });
  });
}

void Grid::ForEach(int64_t count, llvm::function_ref<void(const Index&)> body) {
  b_.For(llvm::divideCeilSigned(count, threads_),
         [&](const Index& turn) { IfBelow(turn * threads_ + Thread(), count, body); });
}

Index Grid::InPhases(int32_t count) {
  phases_ = count;
  return b_.Variable(
      b_.create<mlir::arith::ExtUIOp>(b_.getI64Type(), function_.getArguments().back()),
      {0, count - 1});
}

codegen::Buffer Grid::AllocateShared(mlir::Type element, int64_t size) {
  const mlir::OpBuilder::InsertionGuard guard(b_);
  b_.setInsertionPointToStart(&function_.front());
  const mlir::Value base = b_.create<mlir::LLVM::AddressOfOp>(
      SharedMemory(function_->getParentOfType<mlir::ModuleOp>()));
  const mlir::Value pointer = b_.Advance(base, shared_bytes_);
  shared_bytes_ += static_cast<int64_t>(
      llvm::alignTo(size * llvm::divideCeil(element.getIntOrFloatBitWidth(), 8), kSharedAlignment));
  return {pointer, element, size};
}

llvm::SmallVector<codegen::Buffer> Grid::AllocateSharedFor(mlir::ValueRange scalars, int64_t size) {
  return llvm::map_to_vector(scalars,
                             [&](mlir::Value x) { return AllocateShared(x.getType(), size); });
}

KernelFunction Grid::Finish() {
  DeclareKernel(function_, blocks_, threads_, resident_blocks_);
  return {function_.getName().str(), blocks_, threads_, shared_bytes_, phases_};
}

}  // namespace graphcc::gpu
