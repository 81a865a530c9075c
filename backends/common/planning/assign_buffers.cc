// Assigns buffers the way a register allocator coalesces moves:
//
// 1. Wherever a value must be in a particular buffer (loop state, a branch's or the function's
//    results, the destination of an update), put a copy there. The program is now right, but slow.
// 2. Remove each copy whose two sides can share a buffer, those in the deepest loops first.
// 3. Let kernels overwrite operands that die with them.
// 4. Pack the buffers that are not the caller's into the workspace, by lifetime, or into outputs
//    that are not yet written. Such a place is a pair, as in `[#hlo.output<0>, 64]`.
//
//   %y = hlo.fusion(%x) ...
//   return %y
// becomes
//   %y = hlo.fusion(%x) {hlo.buffers = [#hlo.output<0>]} ...
//   return %y

#include "backends/common/planning/assign_buffers.h"

#include <vector>

#include "backends/common/planning/arena.h"
#include "backends/common/planning/buffer_sharing.h"
#include "hlo/analysis/accesses.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {
namespace {

constexpr int64_t kMinBorrowedBytes = 256;

void CopyOperands(mlir::Operation* op, unsigned count) {
  mlir::OpBuilder builder(op);
  for (mlir::OpOperand& operand : op->getOpOperands().take_front(count)) {
    operand.set(builder.create<hlo::CopyOp>(op->getLoc(), operand.get()));
  }
}

// Results may replace each other's sources, as in a swap. So all are read before any is written.
void CopyResults(mlir::Region& region) {
  mlir::Operation* terminator = region.front().getTerminator();
  CopyOperands(terminator, terminator->getNumOperands());
  CopyOperands(terminator, terminator->getNumOperands());
}

// The regions whose results become the op's.
llvm::MutableArrayRef<mlir::Region> YieldingRegions(mlir::Operation* op) {
  if (auto loop = mlir::dyn_cast<hlo::WhileOp>(op)) return loop.getBody();
  return mlir::isa<hlo::CaseOp>(op) ? op->getRegions() : llvm::MutableArrayRef<mlir::Region>();
}

// How many leading operands become results in the same buffer.
unsigned CountTiedOperands(mlir::Operation* op) {
  if (mlir::isa<hlo::WhileOp>(op)) return op->getNumOperands();
  return mlir::isa<hlo::FusionOp>(op) ? hlo::CountDestinations(op) : 0;
}

void InsertCopies(mlir::func::FuncOp function) {
  function.walk([](mlir::Operation* op) {
    if (hlo::IsInsideUnrolled(op)) return;
    CopyOperands(op, CountTiedOperands(op));
    for (mlir::Region& region : YieldingRegions(op)) CopyResults(region);
  });
  CopyResults(function.getBody());
}

void MergeTiedValues(mlir::Operation* op, BufferSharing& sharing) {
  if (hlo::IsInsideUnrolled(op)) return;
  const auto tie = [&](mlir::ValueRange values) {
    for (auto [value, result] : llvm::zip(values, op->getResults())) sharing.Merge(value, result);
  };
  tie(op->getOperands().take_front(CountTiedOperands(op)));
  for (mlir::Region& region : YieldingRegions(op)) {
    tie(region.front().getTerminator()->getOperands());
  }
  if (mlir::isa<hlo::WhileOp>(op)) {
    for (mlir::Region& region : op->getRegions()) tie(region.getArguments());
  }
}

int LoopDepth(mlir::Operation* op) {
  int depth = 0;
  while ((op = op->getParentOfType<hlo::WhileOp>())) ++depth;
  return depth;
}

// Returns the copies that are no longer needed.
std::vector<hlo::CopyOp> CoalesceCopies(mlir::func::FuncOp function, BufferSharing& sharing) {
  std::vector<hlo::CopyOp> copies;
  function.walk([&](hlo::CopyOp copy) { copies.push_back(copy); });
  llvm::stable_sort(copies,
                    [](hlo::CopyOp a, hlo::CopyOp b) { return LoopDepth(a) > LoopDepth(b); });
  std::vector<hlo::CopyOp> needless;
  for (hlo::CopyOp copy : copies) {
    if (sharing.TryMerge(copy.getOperand(), copy)) needless.push_back(copy);
  }
  return needless;
}

void OverwriteDeadOperand(hlo::FusionOp fusion, BufferSharing& sharing) {
  // A row group places its members' values itself.
  if (hlo::CountDestinations(fusion) > 0 || fusion->getParentOfType<hlo::FusionOp>()) return;
  const llvm::BitVector overwritable = hlo::OverwritableOperands(fusion);
  for (const mlir::Value result : fusion.getResults()) {
    for (const unsigned i : overwritable.set_bits()) {
      if (sharing.TryMerge(fusion.getOperand(i), result)) break;
    }
  }
}

Allocation AllocationFor(const SharedBuffer& buffer, LiveRange turns) {
  const mlir::Value value = buffer.values[0];
  return {hlo::ByteSize(value.getType()), turns, hlo::ElementBytes(hlo::ElementTypeOf(value))};
}

// An output is free until it is first written, once the input that may be in it is dead.
LiveRange IdleTurns(const SharedBuffer& output) {
  return {output.twin != nullptr ? output.twin->Lifetime().Turns().last + 1 : 0,
          output.Lifetime().Turns().first - 1};
}

// Outputs may straddle cache lines, so they are borrowed only to save a good part of the workspace.
Arena PackTemporaries(llvm::ArrayRef<Allocation> temporaries,
                      llvm::ArrayRef<const SharedBuffer*> outputs) {
  const Arena apart = PackArena(temporaries);
  const Arena borrowing =
      PackArena(temporaries, llvm::map_to_vector(outputs, [](const SharedBuffer* output) {
                  return AllocationFor(*output, IdleTurns(*output));
                }));
  const int64_t saved = apart.bytes - borrowing.bytes;
  return saved >= std::max(kMinBorrowedBytes, apart.bytes / 8) ? borrowing : apart;
}

mlir::LogicalResult RecordPlaces(mlir::func::FuncOp function, const BufferSharing& sharing) {
  mlir::Builder builder(function);
  llvm::DenseMap<mlir::Value, mlir::Attribute> places;
  const auto place = [&](const SharedBuffer& buffer, mlir::Attribute attribute) {
    for (const mlir::Value value : buffer.values) places[value] = attribute;
  };

  std::vector<const SharedBuffer*> outputs;
  std::vector<const SharedBuffer*> temporaries;
  std::vector<Allocation> allocations;
  int64_t total_bytes = 0;
  for (const SharedBuffer& buffer : sharing.buffers()) {
    if (buffer.output) {
      outputs.push_back(&buffer);
      place(buffer, builder.getAttr<hlo::OutputAttr>(*buffer.output));
    } else if (!buffer.read_only && !buffer.values.empty()) {
      temporaries.push_back(&buffer);
      allocations.push_back(AllocationFor(buffer, buffer.Lifetime().Turns()));
      total_bytes += allocations.back().bytes;
      if (total_bytes > hlo::kMaxElements) {
        return mlir::emitError(buffer.values[0].getLoc(),
                               "the model needs more memory than exists");
      }
    }
  }
  const Arena arena = PackTemporaries(allocations, outputs);
  for (auto [buffer, offset, lender] : llvm::zip_equal(temporaries, arena.offsets, arena.lenders)) {
    if (lender) {
      place(*buffer, builder.getArrayAttr({places.at(outputs[*lender]->values[0]),
                                           builder.getI64IntegerAttr(offset)}));
    } else {
      place(*buffer, builder.getAttr<hlo::WorkspaceAttr>(offset));
    }
  }

  function->setAttr(hlo::kWorkspaceBytesAttribute, builder.getI64IntegerAttr(arena.bytes));
  function.walk([&](mlir::Operation* op) {
    if (op->getNumResults() == 0 || !places.contains(op->getResult(0))) return;
    op->setAttr(hlo::kBuffersAttribute,
                builder.getArrayAttr(llvm::map_to_vector(
                    op->getResults(), [&](mlir::Value result) { return places.at(result); })));
  });
  return mlir::success();
}

}  // namespace

mlir::LogicalResult AssignBuffers(mlir::ModuleOp module) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    InsertCopies(function);
    BufferSharing sharing(function);
    function.walk([&](mlir::Operation* op) { MergeTiedValues(op, sharing); });
    const std::vector<hlo::CopyOp> needless = CoalesceCopies(function, sharing);
    function.walk([&](hlo::FusionOp fusion) { OverwriteDeadOperand(fusion, sharing); });
    if (failed(RecordPlaces(function, sharing))) return mlir::failure();
    for (hlo::CopyOp copy : needless) {
      copy.replaceAllUsesWith(copy.getOperand());
      copy.erase();
    }
  }
  return mlir::success();
}

}  // namespace graphcc::codegen
