// The ops of `softmax(f(queries . keys)) . values`, where f is element-wise, and where their
// elements lie. They may have any layout. pattern.cc recognises them.

#pragma once

#include <cstdint>
#include <optional>

#include "backends/common/planning/dot_operand.h"
#include "hlo/analysis/index.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/SetVector.h"

namespace graphcc::gpu {

struct Factor : codegen::DotOperand {
  static Factor Of(hlo::DotGeneralOp dot, bool is_left) {
    return {is_left ? Lhs(dot) : Rhs(dot), is_left};
  }

  hlo::Coordinates At(llvm::ArrayRef<hlo::Index> in_batch, llvm::ArrayRef<hlo::Index> in_free,
                      const hlo::Index& in_depth) const;

  // The parts of the coordinates of the dot's result that pick from this factor.
  llvm::ArrayRef<hlo::Index> BatchPart(llvm::ArrayRef<hlo::Index> at) const {
    return at.take_front(batch.size());
  }
  llvm::ArrayRef<hlo::Index> FreePart(llvm::ArrayRef<hlo::Index> at) const {
    return is_left ? at.slice(batch.size(), free.size()) : at.take_back(free.size());
  }

  bool is_left = false;
};

// A head is one position in the batch of the second product. Heads of the model that share their
// keys may count as one with more queries.
struct Attention {
  using Index = hlo::Index;
  using Coordinates = hlo::Coordinates;
  using Path = llvm::SmallVector<mlir::Operation*>;  // Rearrangements, from last to first.

  // Nothing unless `mix` is the second product, and nothing else needs the scores or the weights.
  static std::optional<Attention> EndingIn(hlo::DotGeneralOp mix);

  int64_t heads() const { return weight.Count(weight.batch); }
  int64_t queries() const { return weight.Count(weight.free); }
  int64_t keys() const { return weight.Count(weight.contracting); }
  int64_t key_size() const { return key.Count(key.contracting); }
  int64_t value_size() const { return value.Count(value.free); }

  // The last of the reshapes, transposes and converts that alone use the second product.
  mlir::Value Result() const;
  // f16 or bf16 if that holds all three operands, and the graph rounds the weights or the result to
  // it. Otherwise f32.
  mlir::Type OperandType() const;

  Coordinates QueryAt(const Index& head, const Index& row, const Index& feature) const;
  Coordinates KeyAt(const Index& head, const Index& row, const Index& feature) const;
  Coordinates ValueAt(const Index& head, const Index& row, const Index& feature) const;
  Coordinates LogitAt(const Index& head, const Index& row, const Index& column) const;
  Index OffsetInMix(const Index& head, const Index& row, const Index& feature) const;

  hlo::DotGeneralOp scores;
  hlo::DotGeneralOp mix;
  Factor query;
  Factor key;
  Factor weight;
  Factor value;
  mlir::Value logits;  // What the softmax takes.
  Path to_logits;      // Both lead from the weights.
  Path to_scores;
  bool zeroes_nan = false;                // PyTorch replaces the weights of a row that sees no key.
  llvm::SetVector<mlir::Operation*> ops;  // The first product, and all that follows up to `mix`.
};

// Whether `op` converts among f16, bf16 and f32, and whether it keeps every value in doing so.
bool IsFloatConvert(mlir::Operation* op);
bool IsFloatWidening(mlir::Operation* op);

}  // namespace graphcc::gpu
