#include "backends/common/kernel/kernel_builder.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::codegen {
namespace {

namespace arith = mlir::arith;
using hlo::Index;
using mlir::Value;

constexpr auto kNoWrap = arith::IntegerOverflowFlags::nsw;

unsigned AlignmentOf(const Buffer& buffer) { return buffer.element.getIntOrFloatBitWidth() / 8; }

// Makes the body of a loop that carries nothing.
template <typename Visitor>
auto CarryingNothing(Visitor visit) {
  return [visit](const auto& position, mlir::ValueRange) {
    visit(position);
    return Values();
  };
}

}  // namespace

int64_t CountLanes(Value value) {
  const auto vector = mlir::dyn_cast<mlir::VectorType>(value.getType());
  return vector ? vector.getNumElements() : 1;
}

void LoadKernelDialects(mlir::MLIRContext& context) {
  context.loadDialect<arith::ArithDialect, mlir::LLVM::LLVMDialect, mlir::math::MathDialect,
                      mlir::scf::SCFDialect, mlir::ub::UBDialect, mlir::vector::VectorDialect>();
}

mlir::LLVM::LLVMFuncOp KernelBuilder::Declare(mlir::ModuleOp module, const llvm::Twine& name,
                                              size_t pointers, llvm::ArrayRef<mlir::Type> others) {
  llvm::SmallVector<mlir::Type> parameters(pointers, getType<mlir::LLVM::LLVMPointerType>());
  llvm::append_range(parameters, others);
  const InsertionGuard guard(*this);
  setInsertionPointToEnd(module.getBody());
  return create<mlir::LLVM::LLVMFuncOp>(
      name.str(),
      mlir::LLVM::LLVMFunctionType::get(getType<mlir::LLVM::LLVMVoidType>(), parameters));
}

void KernelBuilder::Define(mlir::LLVM::LLVMFuncOp function, mlir::LLVM::Linkage linkage,
                           llvm::function_ref<void(mlir::ValueRange)> body) {
  function.setLinkage(linkage);
  const InsertionGuard guard(*this);
  setInsertionPointToStart(function.addEntryBlock(*this));
  body(function.getArguments());
  create<mlir::LLVM::ReturnOp>(mlir::ValueRange());
}

Index KernelBuilder::Variable(Value value, hlo::Range range) {
  variables_.push_back(value);
  return Index::Variable(std::ssize(variables_) - 1, range, CountLanes(value));
}

Value KernelBuilder::Integer(int64_t value, mlir::Type type) {
  return create<arith::ConstantOp>(getIntegerAttr(type, value));
}

Value KernelBuilder::Zeros(mlir::Type type) { return create<arith::ConstantOp>(getZeroAttr(type)); }

Value KernelBuilder::EvaluateAtom(const Index::Atom& atom, int64_t lane) {
  using Kind = Index::Atom::Kind;
  if (atom.kind == Kind::kLanes) return Integer(lane);
  if (atom.kind == Kind::kVariable) {
    const Value value = variables_[atom.id];
    return atom.lanes == 1 ? value : create<mlir::vector::ExtractOp>(value, lane);
  }
  // Index keeps dividends from being negative.
  const Value dividend = EvaluateLane(atom.dividend, lane);
  if (atom.kind == Kind::kQuotient) return create<arith::DivUIOp>(dividend, Integer(atom.divisor));
  return create<arith::RemUIOp>(dividend, Integer(atom.divisor));
}

Value KernelBuilder::EvaluateLane(const Index& index, int64_t lane) {
  Value sum = Integer(0);
  for (const auto& [atom, factor] : index.terms()) {
    const Value term =
        createOrFold<arith::MulIOp>(EvaluateAtom(*atom, lane), Integer(factor), kNoWrap);
    sum = createOrFold<arith::AddIOp>(term, sum, kNoWrap);
  }
  return createOrFold<arith::AddIOp>(sum, Integer(index.constant()), kNoWrap);
}

Value KernelBuilder::Evaluate(const Index& index, mlir::Type type) {
  const auto lane_value = [&](int64_t lane) {
    const Value wide = EvaluateLane(index, lane);
    return wide.getType() == type ? wide : create<arith::TruncIOp>(type, wide);
  };
  const int64_t lanes = index.lanes();
  const std::optional<int64_t> stride = index.LaneStride();
  if (lanes == 1 || !stride) return Assemble(lanes, lane_value);
  const Value steps = Assemble(lanes, [&](int64_t lane) { return Integer(lane * *stride, type); });
  return create<arith::AddIOp>(Spread(lane_value(0), lanes), steps);
}

mlir::Type KernelBuilder::TypeThatHolds(const Index& index) {
  const auto [low, high] = index.range();
  return getIntegerType(llvm::isInt<31>(low) && llvm::isInt<31>(high) ? 32 : 64);
}

Index KernelBuilder::Clamp(const Index& index, int64_t size) {
  if (index.range().Within(size)) return index;
  const Value position = Evaluate(index);
  return Variable(create<arith::MinUIOp>(position, Integer(size - 1)), {0, size - 1});
}

Value KernelBuilder::Pack(mlir::ValueRange scalars) {
  if (scalars.size() == 1) return scalars[0];
  return createOrFold<mlir::vector::FromElementsOp>(
      mlir::VectorType::get(std::ssize(scalars), scalars[0].getType()), scalars);
}

Value KernelBuilder::Assemble(int64_t lanes, llvm::function_ref<Value(int64_t)> scalar) {
  return Pack(llvm::map_to_vector(llvm::seq(lanes), scalar));
}

Value KernelBuilder::Spread(Value value, int64_t lanes) {
  if (lanes == 1 || CountLanes(value) > 1) return value;
  return createOrFold<mlir::vector::BroadcastOp>(mlir::VectorType::get(lanes, value.getType()),
                                                 value);
}

Values KernelBuilder::SpreadEach(mlir::ValueRange values, int64_t lanes) {
  return llvm::map_to_vector(values, [&](Value value) { return Spread(value, lanes); });
}

Values KernelBuilder::SpreadAlike(mlir::ValueRange values) {
  int64_t lanes = 1;
  for (const Value value : values) lanes = std::max(lanes, CountLanes(value));
  return SpreadEach(values, lanes);
}

Value KernelBuilder::TakeLanes(Value vector, int64_t first, int64_t count) {
  if (count == CountLanes(vector)) return vector;
  if (count == 1) return create<mlir::vector::ExtractOp>(vector, first);
  return create<mlir::vector::ShuffleOp>(vector, vector,
                                         llvm::to_vector(llvm::seq(first, first + count)));
}

Value KernelBuilder::IsBelow(const Index& index, int64_t size) {
  if (index.range().Within(size)) return nullptr;
  const mlir::Type type = llvm::isInt<31>(size) ? TypeThatHolds(index) : getI64Type();
  return create<arith::CmpIOp>(arith::CmpIPredicate::ult, Evaluate(index, type),
                               Spread(Integer(size, type), index.lanes()));
}

Value KernelBuilder::And(Value a, Value b) {
  if (!a || !b) return a ? a : b;
  const Values both = SpreadAlike({a, b});
  return create<arith::AndIOp>(both[0], both[1]);
}

Value KernelBuilder::Advance(Value pointer, Value count, mlir::Type element) {
  return create<mlir::LLVM::GEPOp>(pointer.getType(), element ? element : getI8Type(), pointer,
                                   count);
}

Value KernelBuilder::Address(const Buffer& buffer, const Index& offset, int64_t lane, bool clamp) {
  Value position = EvaluateLane(offset, lane);
  if (clamp) position = create<arith::MinUIOp>(position, Integer(buffer.size - 1));
  return Advance(buffer.pointer, position, buffer.element);
}

Value KernelBuilder::Load(const Buffer& buffer, const Index& offset, Value mask) {
  const bool may_stray = mask && !offset.range().Within(buffer.size);
  const unsigned alignment = AlignmentOf(buffer);
  if (const int64_t stride = offset.LaneStride().value_or(0);
      !mask && (stride == -1 || stride == 2)) {
    return LoadAndShuffle(buffer, offset, stride);
  }
  if (offset.LaneStride() != 1) {
    return Assemble(offset.lanes(), [&](int64_t lane) -> Value {
      return create<mlir::LLVM::LoadOp>(buffer.element, Address(buffer, offset, lane, may_stray),
                                        alignment);
    });
  }
  const auto type = mlir::VectorType::get(offset.lanes(), buffer.element);
  const Value address = Address(buffer, offset, 0);
  if (!may_stray) return create<mlir::LLVM::LoadOp>(type, address, alignment);
  return create<mlir::LLVM::MaskedLoadOp>(type, address, mask, Zeros(type), alignment);
}

// Two vectors cover the elements from the lowest that is wanted to the highest, and no others.
Value KernelBuilder::LoadAndShuffle(const Buffer& buffer, const Index& offset, int64_t stride) {
  const int64_t lanes = offset.lanes();
  const int64_t lowest = std::min<int64_t>(stride * (lanes - 1), 0);
  const int64_t second = (std::abs(stride) - 1) * (lanes - 1);
  const auto load = [&](int64_t from) -> Value {
    return create<mlir::LLVM::LoadOp>(mlir::VectorType::get(lanes, buffer.element),
                                      Address(buffer, offset + lowest + from, 0),
                                      AlignmentOf(buffer));
  };
  const auto sources = llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
    const int64_t place = lane * stride - lowest;
    return place < lanes ? place : lanes + place - second;
  });
  const Value first = load(0);
  return create<mlir::vector::ShuffleOp>(first, load(second), sources);
}

void KernelBuilder::Store(const Buffer& buffer, const Index& offset, Value value) {
  if (offset.LaneStride() == 1) {
    create<mlir::LLVM::StoreOp>(Spread(value, offset.lanes()), Address(buffer, offset, 0),
                                AlignmentOf(buffer));
    return;
  }
  for (int64_t lane = 0; lane < offset.lanes(); ++lane) {
    const Value scalar =
        CountLanes(value) == 1 ? value : create<mlir::vector::ExtractOp>(value, lane);
    create<mlir::LLVM::StoreOp>(scalar, Address(buffer, offset, lane), AlignmentOf(buffer));
  }
}

Values KernelBuilder::LoadEach(llvm::ArrayRef<Buffer> buffers, const Index& offset, Value mask) {
  return llvm::map_to_vector(buffers, [&](const Buffer& x) { return Load(x, offset, mask); });
}

void KernelBuilder::StoreEach(llvm::ArrayRef<Buffer> buffers, const Index& offset,
                              mlir::ValueRange values) {
  for (auto [buffer, value] : llvm::zip_equal(buffers, values)) Store(buffer, offset, value);
}

void KernelBuilder::Prefetch(const Buffer& buffer, const Index& offset) {
  create<mlir::LLVM::Prefetch>(Address(buffer, offset, 0), /*rw=*/0, /*hint=*/2, /*cache=*/1);
}

Values KernelBuilder::For(Value begin, Value end, hlo::Range range, mlir::ValueRange carried,
                          LoopBody body) {
  auto loop = create<mlir::scf::ForOp>(begin, end, Integer(1), carried);
  const InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBody());
  const Values next = body(Variable(loop.getInductionVar(), range), loop.getRegionIterArgs());
  if (!carried.empty()) create<mlir::scf::YieldOp>(next);
  return loop.getResults();
}

Values KernelBuilder::For(int64_t count, mlir::ValueRange carried, LoopBody body) {
  if (count == 0) return carried;
  if (count == 1) return body(0, carried);
  return For(Integer(0), Integer(count), {0, count - 1}, carried, body);
}

Values KernelBuilder::ForEach(
    llvm::ArrayRef<int64_t> shape, mlir::ValueRange carried,
    llvm::function_ref<Values(const hlo::Coordinates&, mlir::ValueRange)> body) {
  if (shape.empty()) return body({}, carried);
  return ForEach(shape.drop_back(), carried, [&](hlo::Coordinates at, mlir::ValueRange outer) {
    return For(shape.back(), outer, [&](const Index& last, mlir::ValueRange inner) {
      at.push_back(last);
      return body(at, inner);
    });
  });
}

Values KernelBuilder::ForBlock(const Index& block, int64_t block_size, int64_t count,
                               mlir::ValueRange carried, LoopBody body) {
  const Index begin = block * block_size;
  if (begin.range().high == 0) return For(std::min(count, block_size), carried, body);
  if (begin.range().high + block_size <= count) {
    return For(block_size, carried,
               [&](const Index& i, mlir::ValueRange inner) { return body(begin + i, inner); });
  }
  const Value end = create<arith::MinSIOp>(Evaluate(begin + block_size), Integer(count));
  return For(Evaluate(begin), end, {0, count - 1}, carried, body);
}

void KernelBuilder::For(Value begin, Value end, hlo::Range range, Visitor body) {
  For(begin, end, range, {}, CarryingNothing(body));
}

void KernelBuilder::For(int64_t count, Visitor body) { For(count, {}, CarryingNothing(body)); }

void KernelBuilder::ForEach(llvm::ArrayRef<int64_t> shape,
                            llvm::function_ref<void(const hlo::Coordinates&)> body) {
  ForEach(shape, {}, CarryingNothing(body));
}

void KernelBuilder::ForBlock(const Index& block, int64_t block_size, int64_t count, Visitor body) {
  ForBlock(block, block_size, count, {}, CarryingNothing(body));
}

Values KernelBuilder::While(mlir::ValueRange state,
                            llvm::function_ref<Value(mlir::ValueRange)> condition,
                            llvm::function_ref<Values(mlir::ValueRange)> body) {
  auto loop = create<mlir::scf::WhileOp>(state.getTypes(), state, nullptr, nullptr);
  const InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBeforeBody());
  create<mlir::scf::ConditionOp>(condition(loop.getBeforeArguments()), loop.getBeforeArguments());
  setInsertionPointToStart(loop.getAfterBody());
  create<mlir::scf::YieldOp>(body(loop.getAfterArguments()));
  return loop.getResults();
}

void KernelBuilder::If(Value condition, llvm::function_ref<void()> body) {
  const InsertionGuard guard(*this);
  if (condition) setInsertionPoint(create<mlir::scf::IfOp>(condition).thenYield());
  body();
}

}  // namespace graphcc::codegen
