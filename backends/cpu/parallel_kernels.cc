// A piece is a run of tasks that is long enough to be worth taking from a shared counter. Pieces
// only group tasks, so they have no effect on results.

#include "backends/cpu/parallel_kernels.h"

#include <algorithm>
#include <bit>

#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using mlir::Value;
using mlir::LLVM::LLVMFuncOp;

constexpr double kPieceCycles = 1000;
constexpr double kMinPieces = 8;
constexpr double kMaxPieces = 1 << 14;
constexpr int64_t kCopyTaskBytes = 4096;

constexpr auto kInternal = mlir::LLVM::Linkage::Internal;

// To operands and results: all parameters but the scratch and the range of tasks.
int CountPointers(KernelFunction kernel) { return kernel.function.getNumArguments() - 3; }

// With a power of two, the shares of two kernels over one tensor mostly end at the same place.
int64_t CountPieces(int64_t tasks, double cycles) {
  const double affordable = std::clamp(cycles / kPieceCycles, kMinPieces, kMaxPieces);
  return std::min<int64_t>(tasks, std::bit_floor(static_cast<uint64_t>(affordable)));
}

}  // namespace

int64_t CountCopyTasks(int64_t bytes) { return llvm::divideCeilSigned(bytes, kCopyTaskBytes); }

LLVMFuncOp ParallelKernels::Launcher(KernelFunction kernel, double cycles) {
  LLVMFuncOp& launcher = launchers_[kernel.function];
  if (launcher) return launcher;
  if (!run_pieces_) run_pieces_ = b_.Declare(module_, "GraphccRunPieces", 4, {b_.getI64Type()});
  const int64_t pieces = CountPieces(kernel.task_count, cycles);
  const int count = CountPointers(kernel);
  launcher = b_.Declare(module_, kernel.function.getName() + ".launch", count + 2);
  b_.Define(launcher, kInternal, [&](mlir::ValueRange parameters) {
    const Value scratch = parameters[count];
    const Value pool = parameters[count + 1];
    const mlir::Type pointer = pool.getType();
    const Value buffers = b_.create<mlir::LLVM::AllocaOp>(pointer, pointer, b_.Integer(count));
    for (int i = 0; i < count; ++i) {
      b_.create<mlir::LLVM::StoreOp>(parameters[i], b_.Advance(buffers, i, pointer));
    }
    const Value work = b_.create<mlir::LLVM::AddressOfOp>(Work(kernel, pieces));
    b_.create<mlir::LLVM::CallOp>(
        run_pieces_, mlir::ValueRange{pool, work, buffers, scratch, b_.Integer(pieces)});
  });
  return launcher;
}

LLVMFuncOp ParallelKernels::Work(KernelFunction kernel, int64_t pieces) {
  LLVMFuncOp work = b_.Declare(module_, kernel.function.getName() + ".work", 2,
                               {b_.getI64Type(), b_.getI64Type()});
  b_.Define(work, kInternal, [&](mlir::ValueRange parameters) {
    const Value buffers = parameters[0];
    codegen::Values arguments;
    for (int i = 0; i < CountPointers(kernel); ++i) {
      arguments.push_back(b_.create<mlir::LLVM::LoadOp>(buffers.getType(),
                                                        b_.Advance(buffers, i, buffers.getType())));
    }
    arguments.push_back(parameters[1]);
    for (const Value piece : parameters.take_back(2)) {
      arguments.push_back(b_.create<arith::DivUIOp>(
          b_.create<arith::MulIOp>(piece, b_.Integer(kernel.task_count)), b_.Integer(pieces)));
    }
    b_.create<mlir::LLVM::CallOp>(kernel.function, arguments);
  });
  return work;
}

KernelFunction ParallelKernels::Copy(int64_t bytes) {
  KernelFunction& copy = copies_[bytes];
  if (copy.function) return copy;
  copy = {.function = b_.Declare(module_, "copy" + llvm::Twine(bytes), 3,
                                 {b_.getI64Type(), b_.getI64Type()}),
          .task_count = CountCopyTasks(bytes),
          .scratch_bytes = 0};
  b_.Define(copy.function, kInternal, [&](mlir::ValueRange parameters) {
    const auto offset = [&](Value task) -> Value {
      return b_.create<arith::MinUIOp>(b_.create<arith::MulIOp>(task, b_.Integer(kCopyTaskBytes)),
                                       b_.Integer(bytes));
    };
    const Value start = offset(parameters[3]);
    const Value length = b_.create<arith::SubIOp>(offset(parameters[4]), start);
    const Value from = b_.Advance(parameters[0], start);
    const Value to = b_.Advance(parameters[1], start);
    b_.create<mlir::LLVM::MemcpyOp>(to, from, length, /*isVolatile=*/false);
  });
  return copy;
}

}  // namespace graphcc::cpu
