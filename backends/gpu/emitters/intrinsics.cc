#include "backends/gpu/emitters/intrinsics.h"

#include <algorithm>

#include "backends/gpu/target.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
namespace nvvm = mlir::NVVM;
using codegen::KernelBuilder;
using mlir::Value;

Value OrAll(KernelBuilder& b, Value lanes) { return lanes ? lanes : b.Integer(-1, b.getI32Type()); }

template <typename Op>
Value ReadRegister(KernelBuilder& b) {
  return b.create<arith::ExtUIOp>(b.getI64Type(), b.create<Op>(b.getI32Type()));
}

template <typename Op>
void BoundRegister(mlir::LLVM::LLVMFuncOp function, int64_t count) {
  function.walk([&](Op op) {
    op.setRangeAttr(mlir::LLVM::ConstantRangeAttr::get(op.getContext(), 32, 0, count));
  });
}

Value ExchangeScalar(KernelBuilder& b, Value value,
                     llvm::function_ref<Value(Value)> exchange_word) {
  const mlir::Type type = value.getType();
  const unsigned width = type.getIntOrFloatBitWidth();
  if (width == 32) return exchange_word(value);
  const mlir::Type word = b.getI32Type();
  const Value bits = b.createOrFold<arith::BitcastOp>(b.getIntegerType(width), value);
  Value moved;
  if (width < 32) {
    moved = b.create<arith::TruncIOp>(bits.getType(),
                                      exchange_word(b.create<arith::ExtUIOp>(word, bits)));
  } else {
    const auto half = [&](int64_t shift) -> Value {
      const Value part =
          b.create<arith::TruncIOp>(word, b.create<arith::ShRUIOp>(bits, b.Integer(shift)));
      const Value other = b.create<arith::ExtUIOp>(bits.getType(), exchange_word(part));
      return b.create<arith::ShLIOp>(other, b.Integer(shift));
    };
    const Value low = half(0);
    moved = b.create<arith::OrIOp>(low, half(32));
  }
  return b.createOrFold<arith::BitcastOp>(type, moved);
}

}  // namespace

void LoadKernelDialects(mlir::MLIRContext& context) {
  codegen::LoadKernelDialects(context);
  context.loadDialect<nvvm::NVVMDialect>();
}

Value ThreadNumber(KernelBuilder& b) { return ReadRegister<nvvm::ThreadIdXOp>(b); }
Value BlockNumber(KernelBuilder& b) { return ReadRegister<nvvm::BlockIdXOp>(b); }

void DeclareKernel(mlir::LLVM::LLVMFuncOp function, int64_t blocks, int64_t threads,
                   int64_t resident_blocks) {
  mlir::Builder b(function);
  function->setAttr(nvvm::NVVMDialect::getKernelFuncAttrName(), b.getUnitAttr());
  function->setAttr(nvvm::NVVMDialect::getMaxntidAttrName(),
                    b.getDenseI32ArrayAttr({static_cast<int32_t>(threads)}));
  if (resident_blocks > 0) {
    function->setAttr(nvvm::NVVMDialect::getMinctasmAttrName(),
                      b.getI32IntegerAttr(static_cast<int32_t>(resident_blocks)));
  }
  function.setConvergent(true);
  BoundRegister<nvvm::ThreadIdXOp>(function, threads);
  BoundRegister<nvvm::BlockIdXOp>(function, std::clamp<int64_t>(blocks, 1, kMaxBlocks));
}

void Barrier(KernelBuilder& b) { b.create<nvvm::Barrier0Op>(); }
void WarpBarrier(KernelBuilder& b, Value lanes) { b.create<nvvm::SyncWarpOp>(OrAll(b, lanes)); }

Value Exchange(KernelBuilder& b, Value value, Shuffle shuffle, const hlo::Index& amount,
               Value lanes) {
  constexpr nvvm::ShflKind kKinds[] = {nvvm::ShflKind::bfly, nvvm::ShflKind::up,
                                       nvvm::ShflKind::idx};
  const Value how_far = b.Evaluate(amount, b.getI32Type());
  const Value bound = b.Integer(shuffle == Shuffle::kUp ? 0 : kWarpSize - 1, b.getI32Type());
  const auto exchange_word = [&](Value word) -> Value {
    return b.create<nvvm::ShflOp>(word.getType(), OrAll(b, lanes), word, how_far, bound,
                                  kKinds[static_cast<int>(shuffle)], mlir::UnitAttr());
  };
  if (!mlir::isa<mlir::VectorType>(value.getType())) return ExchangeScalar(b, value, exchange_word);
  codegen::Values moved;
  for (int64_t lane = 0; lane < codegen::CountLanes(value); ++lane) {
    moved.push_back(
        ExchangeScalar(b, b.create<mlir::vector::ExtractOp>(value, lane), exchange_word));
  }
  return b.create<mlir::vector::FromElementsOp>(value.getType(), moved);
}

}  // namespace graphcc::gpu
