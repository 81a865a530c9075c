#include "hlo/evaluator/lifetimes.h"

#include <algorithm>

#include "hlo/evaluator/interpreter.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::eval {
namespace {

double BytesOf(mlir::TypeRange types) {
  double bytes = 0;
  for (const mlir::Type tensor : TensorsIn(types)) bytes += static_cast<double>(ByteSize(tensor));
  return bytes;
}

}  // namespace

LastUses FindLastUses(mlir::Block& block) {
  LastUses last_uses;
  llvm::DenseSet<mlir::Value> needed_later;
  for (mlir::Operation& op : llvm::reverse(block)) {
    const auto note = [&](mlir::Value value) {
      if (value.getParentBlock() == &block && needed_later.insert(value).second) {
        last_uses[&op].push_back(value);
      }
    };
    llvm::for_each(op.getResults(), note);
    op.walk([&](mlir::Operation* inner) { llvm::for_each(inner->getOperands(), note); });
  }
  return last_uses;
}

double PeakBytes(mlir::Block& block) {
  const LastUses last_uses = FindLastUses(block);
  double held = 0;
  double peak = 0;
  for (mlir::Operation& op : block) {
    held += BytesOf(op.getResultTypes());
    peak = std::max(peak, held);
    for (mlir::Region& region : op.getRegions()) {
      for (mlir::Block& inner : region) peak = std::max(peak, held + PeakBytes(inner));
    }
    for (const mlir::Value value : last_uses.lookup(&op)) {
      if (mlir::isa<mlir::OpResult>(value)) held -= BytesOf(value.getType());
    }
  }
  return peak;
}

}  // namespace graphcc::hlo::eval
