// A graph under construction, and the random operands that new ops can have.

#pragma once

#include <cstdint>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "tests/random_graphs/generator/elements.h"
#include "tests/random_graphs/generator/magnitudes.h"
#include "tests/random_graphs/generator/random.h"

namespace graphcc::random_graphs {

using hlo::Dims;
using mlir::Value;
using Values = hlo::HloBuilder::Values;

using hlo::CountElements;

class GraphBuilder : public hlo::HloBuilder {
 public:
  // Builds at the end of `entry`, which gains an argument for each new input.
  GraphBuilder(mlir::Block& entry, uint64_t seed);

  Random& random() { return random_; }
  Magnitudes& magnitudes() { return magnitudes_; }
  const std::vector<hlo::Literal>& inputs() const { return inputs_; }

  // Whether this is one of the few graphs whose tensors are large enough to be cut into blocks.
  bool is_large() const { return is_large_; }

  // Each graph favours a few kinds of op, which then meet each other far more often than in an even
  // mix. `kind` is below 64.
  bool Favours(size_t kind) const { return (favourites_ >> kind & 1) != 0; }

  // The values that new ops may use, oldest first.
  llvm::ArrayRef<Value> offered() const { return offered_; }
  void Offer(mlir::ValueRange values) { llvm::append_range(offered_, values); }

  // Offers `arguments`, and whatever else `body` does, only while `body` runs.
  Values InRegion(mlir::ValueRange arguments, llvm::function_ref<Values()> body);
  int region_depth() const { return region_depth_; }

  mlir::Type ElementType(ElementKind kind = hlo::IsElementType);

  // `count` sizes whose product is at most `budget`.
  Dims Sizes(int64_t count, int64_t budget);

  // How many elements a tensor of this graph should have at most.
  int64_t element_budget() const { return is_large_ ? 80000 : 1500; }

  // An operand of any shape: mostly a recent value, converted if it is of another kind.
  Value Any(ElementKind kind = hlo::IsElementType);

  // An operand of this type: an offered value, one that is made to fit, or a new leaf.
  Value Operand(mlir::RankedTensorType type);
  Value Operand(hlo::DimsRef shape, mlir::Type element) {
    return Operand(mlir::RankedTensorType::get(shape, element));
  }
  Value OperandLike(Value x) { return Operand(hlo::TensorTypeOf(x)); }

  // Converts, reshapes, slices and pads `x` until it has this type.
  Value Fit(Value x, mlir::RankedTensorType type);

  // Integers that are meant to be between 0 and `limit`, and often are not.
  Value Indices(hlo::DimsRef shape, mlir::Type element, int64_t limit);

  // A new constant, as a model's weight would be.
  Value Weight(mlir::RankedTensorType type);

  // `x` itself if it cannot be rounded: integers, or floats known to be integers up to `limit`.
  // Otherwise such floats, computed from `x`.
  Value Tame(Value x, double limit);

  // The element-wise op of this name, whose result has the type of its operands.
  Value Apply(llvm::StringRef name, mlir::ValueRange operands);

 private:
  int64_t Size(int64_t budget);
  Value Input(const hlo::Literal& data);
  Value Leaf(mlir::RankedTensorType type);

  mlir::Block& entry_;
  Random random_;
  const bool is_large_;
  const bool has_empty_tensors_;
  const bool is_chain_;  // Ops mostly use the newest value, so fusions grow deep.
  uint64_t favourites_ = 0;
  Magnitudes magnitudes_;
  std::vector<hlo::Literal> inputs_;
  std::vector<Value> offered_;
  int region_depth_ = 0;
};

}  // namespace graphcc::random_graphs
