#include "backends/gpu/attention/attention.h"

#include "hlo/analysis/index_maps.h"

namespace graphcc::gpu {
namespace {

using hlo::Coordinates;
using hlo::Index;
using mlir::Operation;
using mlir::Value;
using Indices = llvm::ArrayRef<Index>;

// The type from which `x` has been widened, or else its own.
mlir::Type NarrowestType(Value x) {
  for (Operation* op = x.getDefiningOp();
       op != nullptr && (hlo::IsRearrangement(op) || IsFloatWidening(op)); op = x.getDefiningOp()) {
    x = op->getOperand(0);
  }
  return hlo::ElementTypeOf(x);
}

Coordinates Follow(const Attention::Path& path, const Factor& weight, const Index& head,
                   const Index& query, const Index& key) {
  Coordinates at = weight.At(Delinearize(head, weight.Sizes(weight.batch)),
                             Delinearize(query, weight.Sizes(weight.free)), key);
  for (Operation* op : path) at = hlo::SourceCoordinates(op, at);
  return at;
}

}  // namespace

bool IsFloatConvert(Operation* op) {
  constexpr auto kIsCommon =
      llvm::IsaPred<mlir::BFloat16Type, mlir::Float16Type, mlir::Float32Type>;
  return mlir::isa<hlo::ConvertOp>(op) && kIsCommon(hlo::ElementTypeOf(op->getOperand(0))) &&
         kIsCommon(hlo::ElementTypeOf(op->getResult(0)));
}

bool IsFloatWidening(Operation* op) {
  return IsFloatConvert(op) && hlo::ElementTypeOf(op->getResult(0)).isF32();
}

Coordinates Factor::At(Indices in_batch, Indices in_free, const Index& in_depth) const {
  Coordinates at(hlo::RankOf(value));
  const auto place = [&](const hlo::Dims& dimensions, Indices indices) {
    for (auto [d, index] : llvm::zip_equal(dimensions, indices)) at[d] = index;
  };
  place(batch, in_batch);
  place(free, in_free);
  place(contracting, Delinearize(in_depth, Sizes(contracting)));
  return at;
}

Value Attention::Result() const {
  Operation* last = mix;
  while (last->hasOneUse()) {
    Operation* user = *last->user_begin();
    const bool is_plain = mlir::isa<hlo::ReshapeOp, hlo::TransposeOp>(user) || IsFloatConvert(user);
    if (!is_plain || user->getBlock() != last->getBlock()) break;
    last = user;
  }
  return last->getResult(0);
}

mlir::Type Attention::OperandType() const {
  const mlir::Type type = NarrowestType(value.value);
  const bool suffices =
      NarrowestType(query.value) == type && NarrowestType(key.value) == type &&
      (NarrowestType(weight.value) == type || hlo::ElementTypeOf(Result()) == type);
  return suffices ? type : hlo::ElementTypeOf(value.value);
}

Coordinates Attention::QueryAt(const Index& head, const Index& row, const Index& feature) const {
  const Coordinates at = Follow(to_scores, weight, head, row, 0);
  return query.At(query.BatchPart(at), query.FreePart(at), feature);
}

Coordinates Attention::KeyAt(const Index& head, const Index& row, const Index& feature) const {
  const Coordinates at = Follow(to_scores, weight, head, 0, row);
  return key.At(key.BatchPart(at), key.FreePart(at), feature);
}

Coordinates Attention::ValueAt(const Index& head, const Index& row, const Index& feature) const {
  return value.At(Delinearize(head, value.Sizes(value.batch)),
                  Delinearize(feature, value.Sizes(value.free)), row);
}

Coordinates Attention::LogitAt(const Index& head, const Index& row, const Index& column) const {
  return Follow(to_logits, weight, head, row, column);
}

Index Attention::OffsetInMix(const Index& head, const Index& row, const Index& feature) const {
  return weight.is_left ? (head * queries() + row) * value_size() + feature
                        : (head * value_size() + feature) * queries() + row;
}

}  // namespace graphcc::gpu
