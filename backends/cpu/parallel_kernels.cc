// A piece is a run of tasks that is long enough to be worth taking from a shared counter. Pieces
// only group tasks, so they have no effect on results.

#include "backends/cpu/parallel_kernels.h"

#include <algorithm>
#include <bit>

#include "backends/common/kernel/kernel_builder.h"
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

// Builds a function that takes pointers and then integers, and returns nothing.
class FunctionBuilder : public codegen::KernelBuilder {
 public:
  FunctionBuilder(mlir::ModuleOp module, const llvm::Twine& name, int pointers, int integers)
      : KernelBuilder(module.getLoc(), module.getContext()) {
    setInsertionPointToEnd(module.getBody());
    llvm::SmallVector<mlir::Type> parameters(pointers, getType<mlir::LLVM::LLVMPointerType>());
    parameters.append(integers, getI64Type());
    function_ = create<LLVMFuncOp>(
        name.str(),
        mlir::LLVM::LLVMFunctionType::get(getType<mlir::LLVM::LLVMVoidType>(), parameters));
  }

  LLVMFuncOp Declare() { return function_; }

  LLVMFuncOp Define(llvm::function_ref<void(mlir::ValueRange parameters)> body) {
    function_.setLinkage(mlir::LLVM::Linkage::Internal);
    setInsertionPointToStart(function_.addEntryBlock(*this));
    body(function_.getArguments());
    create<mlir::LLVM::ReturnOp>(mlir::ValueRange());
    return function_;
  }

  Value Advance(Value pointer, Value count, mlir::Type element) {
    return create<mlir::LLVM::GEPOp>(pointer.getType(), element, pointer, count);
  }

 private:
  LLVMFuncOp function_;
};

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
  if (!run_pieces_) run_pieces_ = FunctionBuilder(module_, "GraphccRunPieces", 4, 1).Declare();
  const int64_t pieces = CountPieces(kernel.task_count, cycles);
  const int count = CountPointers(kernel);
  FunctionBuilder b(module_, kernel.function.getName() + ".launch", count + 2, 0);
  return launcher = b.Define([&](mlir::ValueRange parameters) {
    const Value scratch = parameters[count];
    const Value pool = parameters[count + 1];
    const mlir::Type pointer = pool.getType();
    const Value buffers = b.create<mlir::LLVM::AllocaOp>(pointer, pointer, b.Integer(count));
    for (int i = 0; i < count; ++i) {
      b.create<mlir::LLVM::StoreOp>(parameters[i], b.Advance(buffers, b.Integer(i), pointer));
    }
    const Value work = b.create<mlir::LLVM::AddressOfOp>(Work(kernel, pieces));
    b.create<mlir::LLVM::CallOp>(run_pieces_,
                                 mlir::ValueRange{pool, work, buffers, scratch, b.Integer(pieces)});
  });
}

LLVMFuncOp ParallelKernels::Work(KernelFunction kernel, int64_t pieces) {
  FunctionBuilder b(module_, kernel.function.getName() + ".work", 2, 2);
  return b.Define([&](mlir::ValueRange parameters) {
    const Value buffers = parameters[0];
    codegen::Values arguments;
    for (int i = 0; i < CountPointers(kernel); ++i) {
      arguments.push_back(b.create<mlir::LLVM::LoadOp>(
          buffers.getType(), b.Advance(buffers, b.Integer(i), buffers.getType())));
    }
    arguments.push_back(parameters[1]);
    for (const Value piece : parameters.take_back(2)) {
      arguments.push_back(b.create<arith::DivUIOp>(
          b.create<arith::MulIOp>(piece, b.Integer(kernel.task_count)), b.Integer(pieces)));
    }
    b.create<mlir::LLVM::CallOp>(kernel.function, arguments);
  });
}

KernelFunction ParallelKernels::Copy(int64_t bytes) {
  KernelFunction& copy = copies_[bytes];
  if (copy.function) return copy;
  FunctionBuilder b(module_, "copy" + llvm::Twine(bytes), 3, 2);
  copy.task_count = CountCopyTasks(bytes);
  copy.function = b.Define([&](mlir::ValueRange parameters) {
    const auto offset = [&](Value task) -> Value {
      return b.create<arith::MinUIOp>(b.create<arith::MulIOp>(task, b.Integer(kCopyTaskBytes)),
                                      b.Integer(bytes));
    };
    const Value start = offset(parameters[3]);
    const Value length = b.create<arith::SubIOp>(offset(parameters[4]), start);
    const Value from = b.Advance(parameters[0], start, b.getI8Type());
    const Value to = b.Advance(parameters[1], start, b.getI8Type());
    b.create<mlir::LLVM::MemcpyOp>(to, from, length, /*isVolatile=*/false);
  });
  return copy;
}

}  // namespace graphcc::cpu
