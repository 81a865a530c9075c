// A stencil cannot overwrite the grid that it reads, so each step of a loop would end by copying
// the new grid over the old. With two steps in the body, the second writes where the first read.
//
//   while (%i < 100) { return %i + 1, step(%u) }
// becomes
//   while (%i < 100) { return %i + 2, step(step(%u)) }
//
// The number of steps must be known. If it is odd, one step is taken before the loop.

#include "hlo/transforms/stencils/alternate_buffers.h"

#include <optional>

#include "hlo/analysis/counters.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

constexpr int64_t kMinElements = 257;  // Smaller grids are unrolled.
constexpr int64_t kMinSteps = 4;
constexpr size_t kMaxOps = 400;

bool IsReadAtOffsets(Value state) {
  auto type = mlir::dyn_cast<mlir::RankedTensorType>(state.getType());
  if (!type || type.getNumElements() < kMinElements) return false;
  return llvm::count_if(state.getUsers(), [&](mlir::Operation* user) {
           return mlir::isa<SliceOp>(user) &&
                  2 * CountElements(user->getResult(0)) >= type.getNumElements();
         }) >= 2;
}

// Repeating an inner loop would double the code at each level.
bool IsStencil(mlir::Block& body) {
  return body.getOperations().size() <= kMaxOps &&
         llvm::none_of(body, llvm::IsaPred<CaseOp, WhileOp>) &&
         llvm::any_of(body.getArguments(), IsReadAtOffsets);
}

// Puts one more step in front of `op`, whose operands are the state.
void InsertStep(mlir::Block& body, mlir::Operation* op) {
  const auto ops = llvm::to_vector(llvm::make_pointer_range(body.without_terminator()));
  mlir::OpBuilder b(op);
  mlir::IRMapping mapping;
  mapping.map(body.getArguments(), op->getOperands());
  for (mlir::Operation* step : ops) b.clone(*step, mapping);
  op->setOperands(llvm::map_to_vector(body.getTerminator()->getOperands(),
                                      [&](Value x) { return mapping.lookupOrDefault(x); }));
}

}  // namespace

mlir::LogicalResult AlternateBuffers(mlir::ModuleOp module) {
  module.walk([](WhileOp loop) {
    mlir::Block& body = loop.getBody().front();
    const std::optional<Counter> counter = FindCounter(loop);
    if (!counter || counter->steps < kMinSteps || !IsStencil(body)) return;
    if (counter->steps % 2 == 1) InsertStep(body, loop);
    InsertStep(body, body.getTerminator());
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
