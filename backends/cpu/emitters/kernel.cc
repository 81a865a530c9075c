#include "backends/cpu/emitters/kernel.h"

#include <algorithm>

#include "backends/common/program.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using hlo::Coordinates;
using hlo::Index;

// Enough elements to dwarf the cost of finding a task's place, and few enough to share out evenly.
constexpr int64_t kTaskElements = 2048;

int64_t WidestRegisterBytes(hlo::FusionOp fusion) {
  int64_t widest = 1;
  for (mlir::Operation& op : *fusion.getBody()) {
    for (const mlir::Value value : op.getOperands()) {
      if (hlo::RankOf(value) == 0) continue;
      const mlir::Type type = codegen::RegisterType(hlo::ElementTypeOf(value));
      widest = std::max<int64_t>(widest, type.getIntOrFloatBitWidth() / 8);
    }
  }
  return widest;
}

}  // namespace

Kernel::Kernel(codegen::KernelBuilder& builder, const Target& target, hlo::FusionOp fusion,
               mlir::ValueRange parameters)
    : FusionKernel(builder, target.arithmetic, fusion, parameters),
      target_(target),
      scratch_(parameters.drop_back(2).back()),
      first_task_(parameters.drop_back().back()),
      end_task_(parameters.back()),
      lanes_(target.vector_bytes / WidestRegisterBytes(fusion)) {}

mlir::Value Kernel::AllocateScratch(int64_t bytes) {
  const mlir::Value pointer = builder_.Advance(scratch_, scratch_bytes_);
  scratch_bytes_ += static_cast<int64_t>(llvm::alignTo(bytes, codegen::kBufferAlignment));
  return pointer;
}

void Kernel::ForTasks(llvm::ArrayRef<int64_t> shape,
                      llvm::function_ref<void(const Coordinates&)> body) {
  const int64_t count = hlo::Product(shape);
  const auto [first, end] = AddTasks(count);
  builder_.For(first, end, {0, count - 1},
               [&](const Index& task) { body(Delinearize(task, shape)); });
}

void Kernel::ForTaskRange(int64_t count,
                          llvm::function_ref<void(const Index&, const Index&)> body) {
  const auto [first, end] = AddTasks(count);
  builder_.If(builder_.create<arith::CmpIOp>(arith::CmpIPredicate::slt, first, end), [&] {
    body(builder_.Variable(first, {0, count - 1}), builder_.Variable(end, {1, count}));
  });
}

std::pair<mlir::Value, mlir::Value> Kernel::AddTasks(int64_t count) {
  const int64_t earlier = std::exchange(task_count_, task_count_ + count);
  const auto clamp = [&](mlir::Value task) -> mlir::Value {
    task = builder_.create<arith::SubIOp>(task, builder_.Integer(earlier));
    task = builder_.create<arith::MaxSIOp>(task, builder_.Integer(0));
    return builder_.create<arith::MinSIOp>(task, builder_.Integer(count));
  };
  return {clamp(first_task_), clamp(end_task_)};
}

void Kernel::ForSteps(const Index& block, int64_t block_steps, int64_t length, int64_t step,
                      llvm::function_ref<void(const Index&, int64_t)> body) {
  const int64_t whole_steps = length / step;
  builder_.ForBlock(block, block_steps, whole_steps, [&](const Index& i) { body(i * step, step); });
  if (length % step == 0) return;
  builder_.If(builder_.IsBelow(block - whole_steps / block_steps, 1),
              [&] { body(whole_steps * step, length % step); });
}

void Kernel::ForEachVector(const Rows& rows, int64_t lanes, int64_t work,
                           llvm::function_ref<void(const Coordinates&)> body) {
  if (const hlo::RowBlocksAttr blocks = fusion_.getRowBlocksAttr()) {
    return ForEachVectorOfBlocks(blocks, rows, lanes, body);
  }
  // A task is a piece of a long row, or else as many short rows as its size allows.
  const int64_t task_positions = std::max<int64_t>(kTaskElements / work, 1);
  const int64_t piece_vectors = llvm::divideCeilSigned(task_positions, lanes);
  llvm::SmallVector<int64_t> tasks(rows.outer_shape());
  int64_t positions = rows.length();
  while (!tasks.empty() && positions * tasks.back() <= task_positions) {
    positions *= tasks.pop_back_val();
  }
  const llvm::ArrayRef<int64_t> nested = rows.outer_shape().drop_front(tasks.size());
  // The next dimension is too long to take whole, and is cut into bands.
  const bool has_bands = !tasks.empty();
  const int64_t banded = has_bands ? tasks.pop_back_val() : 1;
  const int64_t band = has_bands ? std::max<int64_t>(task_positions / positions, 1) : 1;
  tasks.append({llvm::divideCeilSigned(banded, band),
                llvm::divideCeilSigned(rows.length(), piece_vectors * lanes)});

  ForTasks(tasks, [&](const Coordinates& task) {
    builder_.ForBlock(task.end()[-2], band, banded, [&](const Index& row) {
      builder_.ForEach(nested, [&](const Coordinates& inner) {
        Coordinates outer(task.begin(), task.end() - 2);
        if (has_bands) outer.push_back(row);
        llvm::append_range(outer, inner);
        ForSteps(task.back(), piece_vectors, rows.length(), lanes,
                 [&](const Index& start, int64_t size) {
                   body(rows.At(outer, start + Index::Lanes(size)));
                 });
      });
    });
  });
}

void Kernel::ForEachVectorOfBlocks(hlo::RowBlocksAttr blocks, Rows rows, int64_t lanes,
                                   llvm::function_ref<void(const Coordinates&)> body) {
  size_t leading = 0;
  while (hlo::Product(rows.shape.take_front(leading)) < blocks.getAllRows()) ++leading;
  const int64_t row_size = hlo::Product(rows.shape.drop_front(leading));
  // If a group's row would not fill a vector, all those of a block are walked as one.
  const bool is_one_run = rows.outer_shape().size() < leading && row_size < lanes;
  rows.merged = std::min(rows.merged, rows.shape.size() - leading);

  if (!is_one_run) {
    return ForGroupRows([&](const Index& row) {
      Coordinates outer = Delinearize(row, rows.shape.take_front(leading));
      builder_.ForEach(rows.outer_shape().drop_front(leading), [&](const Coordinates& inner) {
        llvm::append_range(outer, inner);
        ForRow(rows.length(), lanes, [&](const Index& start, int64_t size) {
          body(rows.At(outer, start + Index::Lanes(size)));
        });
      });
    });
  }
  ForTasks({blocks.getSlabs(), blocks.getBlocksPerSlab()}, [&](const Coordinates& task) {
    ForSteps(task[1], 1, blocks.getRows(), blocks.getBlock(), [&](const Index& row, int64_t count) {
      const Index first = (task[0] * blocks.getRows() + row) * row_size;
      ForRow(count * row_size, lanes, [&](const Index& start, int64_t size) {
        body(Delinearize(first + start + Index::Lanes(size), rows.shape));
      });
    });
  });
}

void Kernel::ForGroupRows(llvm::function_ref<void(const Index&)> body) {
  const hlo::RowBlocksAttr blocks = fusion_.getRowBlocksAttr();
  ForTasks({blocks.getSlabs(), blocks.getBlocksPerSlab()}, [&](const Coordinates& task) {
    builder_.ForBlock(task[1], blocks.getBlock(), blocks.getRows(),
                      [&](const Index& row) { body(task[0] * blocks.getRows() + row); });
  });
}

}  // namespace graphcc::cpu
