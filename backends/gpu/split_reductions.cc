// The threads that share a result are in one block, so a long reduction to a few results would keep
// few multiprocessors busy. Atomics could join more blocks, but not in a fixed order.
//
//   %y = stablehlo.reduce %x : f32[16777216] -> f32[]
// becomes
//   %parts = stablehlo.reduce reshape(%x) : f32[512,32768] -> f32[512]
//   %y = stablehlo.reduce %parts
//
// A reducer with no known identity stays whole.

#include "backends/gpu/split_reductions.h"

#include <algorithm>

#include "backends/common/kernel/identities.h"
#include "backends/gpu/target.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::gpu {
namespace {

using hlo::Dims;

constexpr int64_t kWantedBlocks = 8 * kMultiprocessors;
// A block gets through this many elements in the time of a launch.
constexpr int64_t kMinElementsPerBlock = 16 << 10;

int64_t CountParts(hlo::ReduceOp op, int64_t length) {
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(op.getInputs().front());
  const int64_t results = hlo::Product(hlo::ShapeOf(op.getResult(0)));
  // A block takes one row, or a warp's width of columns.
  const bool is_along_rows = llvm::is_contained(op.getDimensions(), std::ssize(shape) - 1);
  const int64_t blocks = is_along_rows ? results : llvm::divideCeilSigned(results, kWarpSize);
  if (blocks == 0 || blocks * 4 > kMultiprocessors * 3) return 1;
  const int64_t most = std::min(
      {kWantedBlocks / blocks, hlo::Product(shape) / blocks / kMinElementsPerBlock, length});
  if (most < 4) return 1;
  for (int64_t parts = most; parts * 3 > most; --parts) {
    if (length % parts == 0) return parts;
  }
  return most;
}

void Split(hlo::ReduceOp op, llvm::ArrayRef<mlir::Attribute> identities) {
  const Dims shape(hlo::ShapeOf(op.getInputs().front()));
  const int64_t cut = *llvm::max_element(op.getDimensions(),
                                         [&](int64_t i, int64_t j) { return shape[i] < shape[j]; });
  const int64_t parts = CountParts(op, shape[cut]);
  if (parts == 1) return;
  // Padded parts are whole vectors.
  const int64_t part =
      shape[cut] % parts == 0
          ? shape[cut] / parts
          : static_cast<int64_t>(llvm::alignTo(llvm::divideCeilSigned(shape[cut], parts), 8));
  Dims split_shape = shape;
  split_shape[cut] = llvm::divideCeilSigned(shape[cut], part);
  split_shape.insert(split_shape.begin() + cut + 1, part);
  Dims padding(shape.size());
  padding[cut] = split_shape[cut] * part - shape[cut];
  const Dims inner =
      llvm::map_to_vector(op.getDimensions(), [&](int64_t d) { return d >= cut ? d + 1 : d; });
  const Dims kept = hlo::DimensionsExcept(std::ssize(split_shape), inner);

  hlo::HloBuilder b(op);
  hlo::HloBuilder::Values inputs;
  hlo::HloBuilder::Values inits;
  llvm::SmallVector<mlir::Type> types;
  for (auto [input, identity] : llvm::zip_equal(op.getInputs(), identities)) {
    inits.push_back(b.create<hlo::ConstantOp>(mlir::DenseElementsAttr::get(
        hlo::HloBuilder::ScalarOf(hlo::ElementTypeOf(input)), identity)));
    inputs.push_back(
        b.Reshape(b.Pad(input, inits.back(), Dims(shape.size()), padding), split_shape));
    types.push_back(hlo::TensorTypeOf(input).clone(hlo::SelectDimensions(split_shape, kept)));
  }
  auto first = b.create<hlo::ReduceOp>(types, inputs, inits, inner);
  mlir::IRMapping mapping;
  op.getBody().cloneInto(&first.getBody(), mapping);
  op.getInputsMutable().assign(first.getResults());
  op.setDimensions({llvm::find(kept, cut) - kept.begin()});
}

}  // namespace

mlir::LogicalResult SplitReductions(mlir::ModuleOp module) {
  module.walk([](hlo::ReduceOp op) {
    if (op->getParentOfType<hlo::FusionOp>()) return;
    const auto identities = codegen::IdentitiesOf(op);
    if (!identities.empty() && !op.getDimensions().empty()) Split(op, identities);
  });
  return mlir::success();
}

}  // namespace graphcc::gpu
