// The entry function calls the kernels in their scheduled order. Every tensor is a pointer, and
// buffer assignment has made loops and branches pass nothing, so they are plain native ones.
// Once the kernel of a custom op has failed, every later step is skipped and every loop ends.

#include "backends/cpu/emit_program.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "backends/common/cost.h"
#include "backends/common/kernel/kernel_builder.h"
#include "backends/common/kernel/steps.h"
#include "backends/common/places.h"
#include "backends/common/step_names.h"
#include "backends/cpu/emitters/kernel_library.h"
#include "backends/cpu/parallel_kernels.h"
#include "backends/cpu/parallel_steps.h"
#include "backends/cpu/step_counters.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
namespace scf = mlir::scf;
using mlir::Value;

// LLVM's time grows with the square of a function's size, so a longer block is cut into parts.
constexpr size_t kMaxStepsPerFunction = 256;

// The parameters of the entry function, and of each part. The first four are the bases of a Place.
enum Parameter : uint8_t { kInputs, kOutputs, kWorkspace, kWeights, kPool, kHost, kParameterCount };

class EntryEmitter {
 public:
  EntryEmitter(codegen::Program& program, const Target& target, const EmitOptions& options,
               codegen::WeightLayout& weights)
      : program_(program),
        target_(target),
        options_(options),
        places_(weights),
        kernels_(*program.module, target),
        parallel_kernels_(*program.module),
        b_(program.module->getLoc(), program.module->getContext()),
        pointer_type_(b_.getType<mlir::LLVM::LLVMPointerType>()),
        scratch_offset_(llvm::alignTo(program.workspace_bytes, codegen::kBufferAlignment)) {
    if (options.profile) counters_.emplace(program, b_);
  }

  void EmitEntry(mlir::Block& block) {
    may_fail_ = hlo::HoldsKernelCall(block.getParentOp());
    Survey(block);
    if (options_.parallelism == Parallelism::kWhereFaster) {
      parallel_steps_ = ChooseParallelSteps(steps_, target_);
    }
    EmitFunction(codegen::kEntryName, mlir::LLVM::Linkage::External, [&] {
      if (counters_) counters_->EmitStart();
      EmitBlock(block);
    });
    if (counters_) counters_->Define();
    if (program_.scratch_bytes > 0) {
      program_.workspace_bytes = scratch_offset_ + program_.scratch_bytes;
    }
  }

 private:
  void Survey(mlir::Block& block) {
    block.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
      if (auto copy = mlir::dyn_cast<hlo::CopyOp>(op)) {
        steps_[op] = {codegen::EstimateCost(copy), CountCopyTasks(hlo::ByteSize(copy.getType()))};
      } else if (auto fusion = mlir::dyn_cast<hlo::FusionOp>(op)) {
        steps_[op] = {codegen::EstimateCost(fusion, target_.vector_bytes),
                      kernels_.For(fusion).task_count};
        return mlir::WalkResult::skip();
      }
      return mlir::WalkResult::advance();
    });
  }

  mlir::LLVM::LLVMFuncOp EmitFunction(llvm::StringRef name, mlir::LLVM::Linkage linkage,
                                      llvm::function_ref<void()> body) {
    auto function = b_.Declare(*program_.module, name, kParameterCount);
    b_.Define(function, linkage, [&](mlir::ValueRange parameters) {
      const llvm::SaveAndRestore caller(parameters_, parameters);
      body();
    });
    return function;
  }

  void EmitBlock(mlir::Block& block) {
    const auto steps = codegen::StepsOf(block);
    if (steps.size() <= kMaxStepsPerFunction) return EmitSteps(steps);
    for (size_t first = 0; first < steps.size(); first += kMaxStepsPerFunction) {
      const auto part =
          EmitFunction("part" + std::to_string(parts_++), mlir::LLVM::Linkage::Internal, [&] {
            EmitSteps(llvm::ArrayRef(steps).drop_front(first).take_front(kMaxStepsPerFunction));
          });
      b_.create<mlir::LLVM::CallOp>(part, parameters_);
    }
  }

  // A run of steps ends with one that may fail, and starts with a check.
  void EmitSteps(llvm::ArrayRef<mlir::Operation*> steps) {
    if (!may_fail_) return EmitRun(steps);
    while (!steps.empty()) {
      const auto run = steps.take_front(steps.take_until(hlo::HoldsKernelCall).size() + 1);
      b_.If(HasNotFailed(), [&] { EmitRun(run); });
      steps = steps.drop_front(run.size());
    }
  }

  Value HasNotFailed() {
    const Value flag = b_.create<mlir::LLVM::LoadOp>(b_.getI32Type(), parameters_[kHost]);
    return b_.create<arith::CmpIOp>(arith::CmpIPredicate::eq, flag, b_.Integer(0, b_.getI32Type()));
  }

  void EmitRun(llvm::ArrayRef<mlir::Operation*> steps) {
    for (mlir::Operation* step : steps) {
      codegen::VisitStep(step, [&](auto typed) { Emit(typed); });
    }
  }

  void Emit(hlo::FusionOp op) {
    KernelFunction kernel = kernels_.For(op);
    Call(op, kernel,
         llvm::map_to_vector(codegen::TensorsOf(op), [&](Value x) { return PointerTo(x); }));
    if (counters_) counters_->EmitEnd(op, kernel.function.getName(), steps_[op].cost);
  }

  void Emit(hlo::CopyOp op) {
    const int64_t bytes = hlo::ByteSize(op.getType());
    if (bytes == 0) return;
    const Value from = PointerTo(op.getOperand());
    const Value to = PointerTo(op);
    // A donated input may be the very buffer of its output.
    b_.If(b_.create<mlir::LLVM::ICmpOp>(mlir::LLVM::ICmpPredicate::ne, from, to), [&] {
      if (IsParallel(op)) {
        Call(op, parallel_kernels_.Copy(bytes), {from, to});
      } else {
        b_.create<mlir::LLVM::MemcpyOp>(to, from, b_.Integer(bytes), /*isVolatile=*/false);
      }
      if (counters_) counters_->EmitEnd(op, steps_[op].cost);
    });
  }

  void Emit(hlo::CustomCallOp op) {
    const hlo::KernelCall call = *hlo::KernelCallOf(op);
    const codegen::Values tensors = codegen::TensorsOf(op);
    const Value buffers = AllocatePointers(tensors.size());
    for (auto [i, tensor] : llvm::enumerate(tensors)) {
      b_.create<mlir::LLVM::StoreOp>(PointerTo(tensor), b_.Advance(buffers, i, pointer_type_));
    }
    b_.create<mlir::LLVM::CallOp>(DeclareCaller(call),
                                  mlir::ValueRange{parameters_[kHost], buffers});
    if (counters_)
      counters_->EmitEnd({call.symbol.str(), codegen::DescribeStep(op), op.getLoc(), 0, 0});
  }

  Value AllocatePointers(int64_t count) {
    const mlir::OpBuilder::InsertionGuard guard(b_);
    b_.setInsertionPointToStart(parameters_.front().getParentBlock());
    return b_.create<mlir::LLVM::AllocaOp>(
        pointer_type_, pointer_type_, b_.create<mlir::LLVM::ConstantOp>(b_.getI64Type(), count));
  }

  mlir::LLVM::LLVMFuncOp DeclareCaller(const hlo::KernelCall& call) {
    mlir::LLVM::LLVMFuncOp& caller = callers_[call.number];
    if (caller) return caller;
    caller = b_.Declare(*program_.module, codegen::KernelCallerName(call.number), 2);
    caller->moveBefore(&program_.module->getBody()->front());
    return caller;
  }

  bool IsParallel(mlir::Operation* step) {
    if (!target_.has_threads) return false;
    return options_.parallelism == Parallelism::kEverywhere ? steps_[step].tasks > 1
                                                            : parallel_steps_.contains(step);
  }

  void Call(mlir::Operation* step, const KernelFunction& kernel, codegen::Values arguments) {
    arguments.push_back(b_.Advance(parameters_[kWorkspace], scratch_offset_));
    program_.scratch_bytes = std::max(program_.scratch_bytes, kernel.scratch_bytes);
    if (IsParallel(step)) {
      program_.is_parallel = true;
      arguments.push_back(parameters_[kPool]);
      b_.create<mlir::LLVM::CallOp>(parallel_kernels_.Launcher(kernel, steps_[step].cost.cycles),
                                    arguments);
    } else {
      arguments.append({b_.Integer(0), b_.Integer(kernel.task_count)});
      b_.create<mlir::LLVM::CallOp>(kernel.function, arguments);
    }
  }

  void Emit(hlo::WhileOp op) {
    const auto test = [&](mlir::ValueRange) -> Value {
      EmitBlock(op.getCond().front());
      const Value stored =
          Read(op.getCond().front().getTerminator()->getOperand(0), b_.getI8Type());
      const Value goes_on =
          b_.create<arith::CmpIOp>(arith::CmpIPredicate::ne, stored, b_.Zeros(b_.getI8Type()));
      if (!may_fail_) return goes_on;
      return b_.create<arith::SelectOp>(HasNotFailed(), goes_on, b_.Zeros(b_.getI1Type()));
    };
    b_.While({}, test, [&](mlir::ValueRange) {
      EmitBlock(op.getBody().front());
      return codegen::Values();
    });
  }

  // An index that is out of range takes the last branch.
  void Emit(hlo::CaseOp op) {
    const Value index =
        b_.create<arith::IndexCastOp>(b_.getIndexType(), Read(op.getIndex(), b_.getI32Type()));
    const int64_t last = std::ssize(op.getBranches()) - 1;
    auto choice = b_.create<scf::IndexSwitchOp>(mlir::TypeRange(), index,
                                                llvm::to_vector(llvm::seq(last)), last);
    const mlir::OpBuilder::InsertionGuard guard(b_);
    for (auto [i, branch] : llvm::enumerate(op.getBranches())) {
      b_.createBlock(std::cmp_equal(i, last) ? &choice.getDefaultRegion()
                                             : &choice.getCaseRegions()[i]);
      EmitBlock(branch.front());
      b_.create<scf::YieldOp>();
    }
  }

  Value Read(Value scalar, mlir::Type type) { return b_.Load({PointerTo(scalar), type, 1}, 0); }

  Value PointerTo(Value value) {
    const codegen::Place place = places_.Of(value);
    const Value base = parameters_[static_cast<size_t>(place.base)];
    const bool is_in_table = place.base <= codegen::Place::Base::kOutput;
    return b_.Advance(is_in_table ? Entry(base, place.index) : base, place.offset);
  }

  Value Entry(Value table, int64_t index) {
    return b_.create<mlir::LLVM::LoadOp>(pointer_type_, b_.Advance(table, index, pointer_type_));
  }

  codegen::Program& program_;
  const Target& target_;
  const EmitOptions& options_;
  codegen::Places places_;
  KernelLibrary kernels_;
  ParallelKernels parallel_kernels_;
  Steps steps_;
  llvm::DenseSet<mlir::Operation*> parallel_steps_;
  codegen::KernelBuilder b_;
  mlir::Type pointer_type_;
  int64_t scratch_offset_;
  std::optional<StepCounters> counters_;
  mlir::ValueRange parameters_;  // Of the function being emitted.
  int64_t parts_ = 0;
  bool may_fail_ = false;
  llvm::DenseMap<int64_t, mlir::LLVM::LLVMFuncOp> callers_;
};

}  // namespace

codegen::Program EmitProgram(mlir::ModuleOp planned, const Target& target,
                             const EmitOptions& options, codegen::WeightLayout& weights) {
  codegen::LoadKernelDialects(*planned.getContext());
  auto main = planned.lookupSymbol<mlir::func::FuncOp>("main");
  codegen::Program program;
  program.module = mlir::ModuleOp::create(planned.getLoc());
  program.workspace_bytes =
      main->getAttrOfType<mlir::IntegerAttr>(hlo::kWorkspaceBytesAttribute).getInt();
  EntryEmitter(program, target, options, weights).EmitEntry(main.front());
  return program;
}

}  // namespace graphcc::cpu
