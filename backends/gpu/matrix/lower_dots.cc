// The matrix emitter reads its operands in any order, so the right one is a single panel, or has a
// panel for each column. The ops that say so fold for a weight, and otherwise fuse. Tensor cores
// take the narrow values that an operand was widened from.
//
//   %y = stablehlo.dot_general convert(%x), convert(%w) : f32[512,64] by f32[64,256]
// becomes
//   %y = hlo.packed_dot %x, reshape(%w) : (bf16[512,64], bf16[1,64,256]) -> f32[512,256]
//
// A deep product with few tiles becomes a batch of shallower ones, and then their sum. A product
// with a vector, or with little work, becomes a multiply and a reduce. A weight that entries
// share always lies with its depth last, and is never padded.

#include "backends/gpu/matrix/lower_dots.h"

#include <algorithm>
#include <utility>

#include "backends/common/planning/dot_operand.h"
#include "backends/gpu/matrix/tiling.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/analysis/widening.h"
#include "hlo/builder/builder.h"
#include "hlo/builder/sum_products.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/literal.h"
#include "mlir/IR/Matchers.h"

namespace graphcc::gpu {
namespace {

using codegen::DotOperand;
using hlo::Dims;
using hlo::HloBuilder;
using hlo::Join;
using mlir::Value;

// Up to this many products, the wait for memory is all that a kernel costs.
constexpr int64_t kLittleWork = 1 << 19;
// A matrix with fewer results, or less depth, would leave most of any tile empty.
constexpr int64_t kMinResults = 64;
constexpr int64_t kMinDepth = 8;
constexpr int64_t kFewRows = 16;
// Pieces of this many elements are aligned, whatever their type.
constexpr int64_t kAlignedElements = 8;
// The cost of adding up the parts of a product that was split.
constexpr double kLaunchCycles = 4000;
constexpr double kPartialSumsPerCycle = 250;
constexpr int64_t kMaxParts = 256;

// The ops that only move the elements of `value`, from the last to the first.
llvm::SmallVector<mlir::Operation*> MovesBehind(Value value) {
  const auto moves = [](mlir::Operation* op) {
    auto pad = mlir::dyn_cast<hlo::PadOp>(op);
    if (!pad) return hlo::IsRearrangement(op) || mlir::isa<hlo::DynamicSliceOp>(op);
    const mlir::Attribute padding = hlo::SplatValue(pad.getPaddingValue());
    return padding && mlir::matchPattern(padding, mlir::m_PosZeroFloat());
  };
  llvm::SmallVector<mlir::Operation*> ops;
  for (mlir::Operation* op = value.getDefiningOp(); op != nullptr && moves(op);
       op = op->getOperand(0).getDefiningOp()) {
    ops.push_back(op);
  }
  return ops;
}

Value OriginOf(Value value) {
  const auto moves = MovesBehind(value);
  return moves.empty() ? value : moves.back()->getOperand(0);
}

// `value` in the type that it was widened from, if it was.
Value BeforeWidening(HloBuilder& b, Value value) {
  auto convert = OriginOf(value).getDefiningOp<hlo::ConvertOp>();
  if (!convert || !hlo::IsWidening(convert)) return value;
  Value narrow = convert.getOperand();
  const mlir::Type element = hlo::ElementTypeOf(narrow);
  if (mlir::isa<mlir::Float8E8M0FNUType>(element)) return value;  // It has no zero to pad with.
  const auto moves = MovesBehind(value);
  for (mlir::Operation* move : llvm::reverse(moves)) {
    const Value zero = mlir::isa<hlo::PadOp>(move) ? b.Scalar(element, 0) : nullptr;
    mlir::Operation* clone = b.clone(*move);
    clone->setOperand(0, narrow);
    if (zero) clone->setOperand(1, zero);
    narrow = clone->getResult(0);
    narrow.setType(hlo::TensorTypeOf(narrow).clone(element));
  }
  return narrow;
}

bool IsWeight(const DotOperand& x) {
  return OriginOf(x.value).getDefiningOp<hlo::ConstantOp>() != nullptr;
}

// Cuts contracted dimension number `which` into `parts` of `size`, as the first batch dimension.
DotOperand SplitDepth(HloBuilder& b, const DotOperand& x, size_t which, int64_t parts,
                      int64_t size) {
  const int64_t cut = x.contracting[which];
  Dims shape(hlo::ShapeOf(x.value));
  Dims padding(shape.size());
  padding[cut] = parts * size - shape[cut];
  const Value padded =
      b.Pad(x.value, b.Scalar(hlo::ElementTypeOf(x.value), 0), Dims(shape.size()), padding);
  shape[cut] = size;
  shape.insert(shape.begin() + cut, parts);
  const auto shift = [&](const Dims& dimensions) {
    return llvm::map_to_vector(dimensions, [&](int64_t d) { return d >= cut ? d + 1 : d; });
  };
  return {b.Reshape(padded, shape), Join(Dims{cut}, shift(x.batch)), shift(x.contracting),
          shift(x.free)};
}

class Lowering {
 public:
  Lowering(hlo::DotGeneralOp op, const Target& target)
      : op_(op),
        element_(hlo::ElementTypeOf(op)),
        target_(target),
        b_(op),
        lhs_(DotOperand::Lhs(op)),
        rhs_(DotOperand::Rhs(op)) {
    lhs_.value = BeforeWidening(b_, lhs_.value);
    rhs_.value = BeforeWidening(b_, rhs_.value);
    if (target.shares_weights && IsWeight(lhs_) != IsWeight(rhs_))
      shared_ = IsWeight(lhs_) ? &lhs_ : &rhs_;
  }

  Value Run() {
    if (shared_ != nullptr) {
      codegen::FollowMemoryOfLhs(Other(*shared_), *shared_);
      *shared_ = shared_->WithDepthLast(b_);
    }
    if (!IsWorthTiling()) return SumProducts();
    ChooseTypes();
    if (!lhs_.IsWindowed() && codegen::IsWantedTransposed(op_)) Swap();
    codegen::FollowMemoryOfLhs(lhs_, rhs_);
    const Value product = b_.Convert(MultiplyInParts(), element_);
    return is_swapped_ ? codegen::UndoSwap(b_, op_, product) : product;
  }

 private:
  int64_t rows() const { return lhs_.Count(lhs_.free); }
  int64_t columns() const { return rhs_.Count(rhs_.free); }
  int64_t depth() const { return lhs_.Count(lhs_.contracting); }

  DotOperand& Other(const DotOperand& x) { return &x == &lhs_ ? rhs_ : lhs_; }

  void Swap() {
    std::swap(lhs_, rhs_);
    is_swapped_ = !is_swapped_;
    if (shared_ != nullptr) shared_ = &Other(*shared_);
  }

  bool IsWorthTiling() const {
    if (std::min(rows(), columns()) == 1 || hlo::BitWidth(element_) < 8) return false;
    return !target_.unrolls ||
           (rows() * columns() >= kMinResults && depth() >= kMinDepth &&
            lhs_.Count(lhs_.batch) * rows() * columns() * depth() > kLittleWork);
  }

  // A weight is laid out so that a team of threads reads one stretch of it for each result.
  Value SumProducts() {
    DotOperand& matrix = rows() > columns() ? lhs_ : rhs_;
    if (IsWeight(matrix) && !lhs_.IsWindowed() && depth() >= kWarpSize) {
      matrix = matrix.WithDepthLast(b_);
    }
    const Value left = b_.Convert(lhs_.value, element_);
    auto dot = b_.DotGeneral(left, b_.Convert(rhs_.value, element_), lhs_.batch, rhs_.batch,
                             lhs_.contracting, rhs_.contracting)
                   .getDefiningOp<hlo::DotGeneralOp>();
    const Value sum = hlo::SumProducts(b_, dot, /*sums_last=*/!matrix.RunsAlong(matrix.free));
    dot.erase();
    return sum;
  }

  void ChooseTypes() {
    sum_type_ = element_;
    // Narrow integers wrap around alike in a wider type.
    if (hlo::BitWidth(sum_type_) < 32) sum_type_ = b_.getI32Type();
    const mlir::Type element = hlo::ElementTypeOf(lhs_.value);
    const bool is_half =
        (element.isF16() || element.isBF16()) && element == hlo::ElementTypeOf(rhs_.value);
    uses_tensor_cores_ = sum_type_.isF32() &&
                         (is_half || (target_.allow_tf32 && !codegen::AsksForFullPrecision(op_)));
    if (uses_tensor_cores_ && is_half) return;
    for (Value* x : {&lhs_.value, &rhs_.value}) {
      *x = b_.Convert(b_.Convert(*x, element_), sum_type_);
    }
  }

  double EstimateCycles(int64_t parts, int64_t depth) const {
    const int64_t bytes = hlo::ElementBytes(hlo::ElementTypeOf(lhs_.value));
    const int64_t batch = parts * lhs_.Count(lhs_.batch);
    const Fetching left = {kVectorBytes / bytes, lhs_.IsWindowed() ? kRegistersPerWindowPiece : 0};
    const Fetching right = {kVectorBytes / bytes};
    const double cycles =
        ChooseTiling({batch, rows(), columns(), depth, bytes, uses_tensor_cores_, left, right})
            .cycles;
    if (parts == 1) return cycles;
    return cycles + kLaunchCycles +
           static_cast<double>(batch * rows() * columns()) / kPartialSumsPerCycle;
  }

  Value MultiplyInParts() {
    if (lhs_.contracting.empty() || (shared_ != nullptr && lhs_.IsWindowed())) return Multiply();
    const Dims sizes = lhs_.Sizes(lhs_.contracting);
    const size_t which = llvm::max_element(sizes) - sizes.begin();
    const int64_t whole = sizes[which];
    const bool is_minor = lhs_.RunsAlong({lhs_.contracting[which]}) ||
                          rhs_.RunsAlong({rhs_.contracting[which]}) || which + 1 == sizes.size();
    int64_t best_size = whole;
    double best = EstimateCycles(1, depth());
    for (int64_t wanted = 2; wanted <= std::min(whole, kMaxParts); wanted *= 2) {
      const int64_t size = static_cast<int64_t>(
          llvm::alignTo(llvm::divideCeilSigned(whole, wanted), is_minor ? kAlignedElements : 1));
      if (shared_ != nullptr && whole % size != 0) continue;
      const double cycles =
          EstimateCycles(llvm::divideCeilSigned(whole, size), depth() / whole * size);
      if (size < whole && cycles < best) std::tie(best, best_size) = std::pair(cycles, size);
    }
    if (best_size == whole) return Multiply();
    if (shared_ == &rhs_) Swap();  // Only the left operand's parts can stay where they are.
    const int64_t parts = llvm::divideCeilSigned(whole, best_size);
    lhs_ = SplitDepth(b_, lhs_, which, parts, best_size);
    rhs_ = SplitDepth(b_, rhs_, which, parts, best_size);
    return b_.Sum(Multiply(), 0);
  }

  // Tensor cores and narrow tiles prefer to read along the depth, and a weight can lie either way.
  bool ShouldPutDepthLast() const {
    if (shared_ == &rhs_) return true;
    return IsWeight(rhs_) && depth() % kAlignedElements == 0 &&
           (uses_tensor_cores_ || rows() <= kFewRows || columns() % kAlignedElements != 0);
  }

  Value Multiply() {
    const Dims batch = rhs_.Sizes(rhs_.batch);
    const Dims deep = rhs_.Sizes(rhs_.contracting);
    const Value panels =
        ShouldPutDepthLast()
            ? b_.Reshape(rhs_.WithDepthLast(b_).value, Join(batch, Dims{columns()}, deep, Dims{1}))
            : b_.Reshape(b_.Transpose(rhs_.value, Join(rhs_.batch, rhs_.contracting, rhs_.free)),
                         Join(batch, Dims{1}, deep, Dims{columns()}));
    const Dims outer = Join(batch, lhs_.Sizes(lhs_.free));
    auto product = b_.create<hlo::PackedDotOp>(
        mlir::RankedTensorType::get(Join(outer, Dims{columns()}), sum_type_), lhs_.value, panels,
        lhs_.batch, lhs_.contracting);
    if (uses_tensor_cores_) product->setAttr(kTensorCoresAttribute, b_.getUnitAttr());
    return b_.Reshape(product, Join(outer, rhs_.Sizes(rhs_.free)));
  }

  hlo::DotGeneralOp op_;
  mlir::Type element_;
  const Target& target_;
  HloBuilder b_;
  DotOperand lhs_;
  DotOperand rhs_;
  DotOperand* shared_ = nullptr;  // The one of those that is a shared weight.
  bool is_swapped_ = false;
  mlir::Type sum_type_;
  bool uses_tensor_cores_ = false;
};

}  // namespace

mlir::LogicalResult LowerDots(mlir::ModuleOp module, const Target& target) {
  module.walk([&](hlo::DotGeneralOp op) {
    if (op->hasAttr(hlo::kReservedAttribute)) return;
    op.replaceAllUsesWith(Lowering(op, target).Run());
    op.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::gpu
