#include "backends/cpu/step_counters.h"

#include <string>
#include <utility>

#include "backends/common/step_names.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using mlir::Value;

constexpr int64_t kWordsPerCounter = sizeof(codegen::StepCounter) / sizeof(uint64_t);

}  // namespace

Value StepCounters::ReadClock() {
  return b_
      .create<mlir::LLVM::CallIntrinsicOp>(
          b_.getI64Type(), b_.getStringAttr("llvm.readcyclecounter"), mlir::ValueRange())
      .getResult(0);
}

codegen::Buffer StepCounters::Counters() {
  const Value address = b_.create<mlir::LLVM::AddressOfOp>(
      b_.getType<mlir::LLVM::LLVMPointerType>(), codegen::kCountersName);
  return {address, b_.getI64Type(), (std::ssize(program_.steps) + 1) * kWordsPerCounter};
}

void StepCounters::EmitStart() { b_.Store(Counters(), 0, ReadClock()); }

void StepCounters::EmitEnd(hlo::FusionOp fusion, llvm::StringRef kernel,
                           const codegen::Cost& cost) {
  EmitEnd({kernel.str(), codegen::DescribeStep(fusion), codegen::MainOp(fusion)->getLoc(),
           cost.flops, cost.bytes});
}

void StepCounters::EmitEnd(hlo::CopyOp copy, const codegen::Cost& cost) {
  EmitEnd({"copy", codegen::DescribeStep(copy), copy.getLoc(), 0, cost.bytes});
}

void StepCounters::EmitEnd(codegen::ProfiledStep step) {
  program_.steps.push_back(std::move(step));
  const codegen::Buffer counters = Counters();
  const auto add = [&](int64_t word, Value amount) {
    b_.Store(counters, word, b_.create<arith::AddIOp>(b_.Load(counters, word), amount));
  };
  const int64_t ticks = counters.size - kWordsPerCounter;
  const Value now = ReadClock();
  add(ticks, b_.create<arith::SubIOp>(now, b_.Load(counters, 0)));
  add(ticks + 1, b_.Integer(1));
  b_.Store(counters, 0, now);
}

void StepCounters::Define() {
  const mlir::OpBuilder::InsertionGuard guard(b_);
  b_.setInsertionPointToStart(program_.module->getBody());
  const auto type = mlir::LLVM::LLVMArrayType::get(b_.getI64Type(),
                                                   (program_.steps.size() + 1) * kWordsPerCounter);
  auto counters =
      b_.create<mlir::LLVM::GlobalOp>(type, /*isConstant=*/false, mlir::LLVM::Linkage::External,
                                      codegen::kCountersName, mlir::Attribute());
  counters.setDsoLocal(true);
  b_.createBlock(&counters.getInitializerRegion());
  b_.create<mlir::LLVM::ReturnOp>(b_.create<mlir::LLVM::ZeroOp>(type).getResult());
}

}  // namespace graphcc::cpu
