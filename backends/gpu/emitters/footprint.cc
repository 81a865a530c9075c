#include "backends/gpu/emitters/footprint.h"

#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Place;
using mlir::Value;

// A donated input may be the very buffer of an output.
bool MayBeDonatedTo(const Place& from, const Place& to) {
  return from.base == Place::Base::kInput && to.base == Place::Base::kOutput;
}

}  // namespace

bool Footprint::ConflictsWith(mlir::Operation* step) const {
  return Overlap(written_, step->getOperands()) || Overlap(written_, step->getResults()) ||
         Overlap(read_, step->getResults());
}

void Footprint::Add(mlir::Operation* step) {
  llvm::append_range(read_, step->getOperands());
  llvm::append_range(written_, step->getResults());
}

void Footprint::Clear() {
  read_.clear();
  written_.clear();
}

bool Footprint::ShareBytes(Value x, Value y) const {
  const Place p = places_.Of(x);
  const Place q = places_.Of(y);
  if (MayBeDonatedTo(p, q) || MayBeDonatedTo(q, p)) return true;
  return p.base == q.base && p.index == q.index &&
         p.offset < q.offset + hlo::ByteSize(y.getType()) &&
         q.offset < p.offset + hlo::ByteSize(x.getType());
}

bool Footprint::Overlap(mlir::ValueRange earlier, mlir::ValueRange later) const {
  return llvm::any_of(earlier, [&](Value x) {
    return llvm::any_of(later, [&](Value y) { return ShareBytes(x, y); });
  });
}

}  // namespace graphcc::gpu
