// Builds the loops and memory accesses of a kernel from symbolic indices.

#pragma once

#include <cstdint>
#include <vector>

#include "hlo/analysis/index.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/Value.h"

namespace graphcc::codegen {

using Values = llvm::SmallVector<mlir::Value>;

// Dense memory behind a bare pointer, aligned to its element.
struct Buffer {
  mlir::Value pointer;
  mlir::Type element;  // A storage type.
  int64_t size;
};

// An index with one lane gives scalars, and an index with more gives vectors of that length.
class KernelBuilder : public mlir::ImplicitLocOpBuilder {
 public:
  using Index = hlo::Index;
  using LoopBody = llvm::function_ref<Values(const Index&, mlir::ValueRange carried)>;

  using Visitor = llvm::function_ref<void(const Index&)>;
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  // Appends a function that takes `pointers` and then `others`, and returns nothing.
  mlir::LLVM::LLVMFuncOp Declare(mlir::ModuleOp module, const llvm::Twine& name, size_t pointers,
                                 llvm::ArrayRef<mlir::Type> others = {});
  // Gives it a body. The builder then points where it did before.
  void Define(mlir::LLVM::LLVMFuncOp function, mlir::LLVM::Linkage linkage,
              llvm::function_ref<void(mlir::ValueRange parameters)> body);

  // Names an i64 scalar or vector that is known to lie in `range`.
  Index Variable(mlir::Value value, hlo::Range range);

  // The value of `index`, as integers of `type`, which must be wide enough.
  mlir::Value Evaluate(const Index& index, mlir::Type type);
  mlir::Value Evaluate(const Index& index) { return Evaluate(index, getI64Type()); }
  mlir::Type TypeThatHolds(const Index& index);
  // The last index below `size`, in place of any that is outside. A thread that has nothing to do
  // can then go through the motions, without a branch.
  Index Clamp(const Index& index, int64_t size);

  mlir::Value Integer(int64_t value, mlir::Type type);
  mlir::Value Integer(int64_t value) { return Integer(value, getI64Type()); }
  mlir::Value Zeros(mlir::Type type);

  // Repeats a scalar. A vector stays as it is.
  mlir::Value Spread(mlir::Value value, int64_t lanes);
  Values SpreadEach(mlir::ValueRange values, int64_t lanes);
  // Spreads each of `values` to the length of the vectors among them.
  Values SpreadAlike(mlir::ValueRange values);

  // A vector with one of `scalars` in each lane. A lone scalar stays as it is.
  mlir::Value Pack(mlir::ValueRange scalars);
  // `count` lanes of a vector, from `first` on.
  mlir::Value TakeLanes(mlir::Value vector, int64_t first, int64_t count);

  // Conditions are null where they are known to hold.
  mlir::Value IsBelow(const Index& index, int64_t size);  // And not negative.
  mlir::Value And(mlir::Value a, mlir::Value b);

  // Moves a pointer by `count` bytes, or by so many of `element`.
  mlir::Value Advance(mlir::Value pointer, mlir::Value count, mlir::Type element = nullptr);
  mlir::Value Advance(mlir::Value pointer, const Index& count, mlir::Type element = nullptr) {
    return Advance(pointer, Evaluate(count), element);
  }

  // Gives a scalar if all lanes read the same element. Lanes that `mask` turns off may point
  // outside the buffer, and give an arbitrary value.
  mlir::Value Load(const Buffer& buffer, const Index& offset, mlir::Value mask = nullptr);
  void Store(const Buffer& buffer, const Index& offset, mlir::Value value);
  Values LoadEach(llvm::ArrayRef<Buffer> buffers, const Index& offset, mlir::Value mask = nullptr);
  void StoreEach(llvm::ArrayRef<Buffer> buffers, const Index& offset, mlir::ValueRange values);

  // Asks for a line to be brought into the outer caches. `offset` may lie outside the buffer.
  void Prefetch(const Buffer& buffer, const Index& offset);

  // Loops return what their last step carried. The index runs from `begin` to before `end`, and the
  // caller promises that it stays in `range`.
  Values For(mlir::Value begin, mlir::Value end, hlo::Range range, mlir::ValueRange carried,
             LoopBody body);
  Values For(int64_t count, mlir::ValueRange carried, LoopBody body);

  // Nested loops over every position in `shape`.
  Values ForEach(llvm::ArrayRef<int64_t> shape, mlir::ValueRange carried,
                 llvm::function_ref<Values(const hlo::Coordinates&, mlir::ValueRange)> body);

  // Cuts the indices below `count` into blocks of `block_size`, and loops over one of them.
  Values ForBlock(const Index& block, int64_t block_size, int64_t count, mlir::ValueRange carried,
                  LoopBody body);

  // The same loops, with nothing to carry.
  void For(mlir::Value begin, mlir::Value end, hlo::Range range, Visitor body);
  void For(int64_t count, Visitor body);
  void ForEach(llvm::ArrayRef<int64_t> shape,
               llvm::function_ref<void(const hlo::Coordinates&)> body);
  void ForBlock(const Index& block, int64_t block_size, int64_t count, Visitor body);

  Values While(mlir::ValueRange state, llvm::function_ref<mlir::Value(mlir::ValueRange)> condition,
               llvm::function_ref<Values(mlir::ValueRange)> body);

  // `condition` is a scalar, or null.
  void If(mlir::Value condition, llvm::function_ref<void()> body);

 private:
  mlir::Value EvaluateLane(const Index& index, int64_t lane);
  mlir::Value EvaluateAtom(const Index::Atom& atom, int64_t lane);
  mlir::Value Address(const Buffer& buffer, const Index& offset, int64_t lane, bool clamp = false);
  mlir::Value LoadAndShuffle(const Buffer& buffer, const Index& offset, int64_t stride);
  mlir::Value Assemble(int64_t lanes, llvm::function_ref<mlir::Value(int64_t lane)> scalar);

  std::vector<mlir::Value> variables_;
};

int64_t CountLanes(mlir::Value value);

// Those of the ops that every backend's kernels are made of.
void LoadKernelDialects(mlir::MLIRContext& context);

}  // namespace graphcc::codegen
