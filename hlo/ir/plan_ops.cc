#include "hlo/ir/plan_ops.h"

#include "hlo/ir/dims.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"

// The generated definitions need the headers above.
#include "hlo/ir/plan_dialect.cc.inc"
#define GET_ATTRDEF_CLASSES
#include "hlo/ir/plan_attributes.cc.inc"
#define GET_OP_CLASSES
#include "hlo/ir/plan_ops.cc.inc"

namespace graphcc::hlo {
namespace {

bool AreDimensionsOf(llvm::ArrayRef<int64_t> dimensions, mlir::Value tensor) {
  return llvm::all_of(dimensions, [&](int64_t d) { return d >= 0 && d < RankOf(tensor); });
}

}  // namespace

void PlanDialect::initialize() {
  addAttributes<OutputAttr, RowBlocksAttr, WorkspaceAttr>();
  addOperations<AccumulateOp, CopyOp, DftOp, ExchangeOp, FusionOp, PackedDotOp, RestoreTiesOp,
                UnfoldOp, YieldOp>();
}

mlir::LogicalResult UnfoldOp::verify() {
  const size_t count = getDimensions().size();
  const int64_t rank = RankOf(getOperand());
  if (getStrides().size() != count || getDilations().size() != count ||
      ShapeOf(getResult()).size() != rank + count ||
      !AreDimensionsOf(getDimensions(), getOperand())) {
    return emitOpError("needs a stride, a dilation and a trailing dimension per window dimension");
  }
  for (auto [i, dimension] : llvm::enumerate(getDimensions())) {
    const int64_t last = (ShapeOf(getResult())[dimension] - 1) * getStrides()[i] +
                         (ShapeOf(getResult())[rank + i] - 1) * getDilations()[i];
    if (last >= ShapeOf(getOperand())[dimension]) {
      return emitOpError("reads past the end of dimension ") << dimension;
    }
  }
  return mlir::success();
}

llvm::SmallVector<int64_t> PackedDotOp::getFreeDimensions() {
  return DimensionsExcept(RankOf(getLhs()), getBatchDimensions(), getContractingDimensions());
}

int64_t PackedDotOp::getRhsBatchSize() {
  return Product(ShapeOf(getRhs()).drop_back(getContractingDimensions().size() + 2));
}

mlir::LogicalResult PackedDotOp::verify() {
  if (!AreDimensionsOf(getBatchDimensions(), getLhs()) ||
      !AreDimensionsOf(getContractingDimensions(), getLhs()) || RankOf(getRhs()) == 0 ||
      RankOf(getResult()) == 0 || ShapeOf(getRhs()).back() == 0) {
    return emitOpError("names dimensions that its operands lack");
  }
  const llvm::ArrayRef<int64_t> lhs = ShapeOf(getLhs());
  const int64_t columns = ShapeOf(getResult()).back();
  const int64_t width = ShapeOf(getRhs()).back();

  llvm::SmallVector<int64_t> rhs = SelectDimensions(lhs, getBatchDimensions());
  llvm::SmallVector<int64_t> result = rhs;
  rhs.push_back(llvm::divideCeilSigned(columns, width));
  rhs.append(SelectDimensions(lhs, getContractingDimensions()));
  rhs.push_back(width);
  result.append(SelectDimensions(lhs, getFreeDimensions()));
  result.push_back(columns);
  const size_t rhs_rank = std::max<size_t>(RankOf(getRhs()), getContractingDimensions().size() + 2);
  if (llvm::ArrayRef(rhs).take_back(rhs_rank) == ShapeOf(getRhs()) &&
      llvm::equal(result, ShapeOf(getResult()))) {
    return mlir::success();
  }
  return emitOpError("cannot multiply ")
         << FormatType(getLhs().getType()) << " by the panels " << FormatType(getRhs().getType());
}

mlir::LogicalResult ExchangeOp::verify() {
  if (getWords().empty() || getOperandTypes() != getResultTypes() ||
      !llvm::all_equal(getOperandTypes()) || RankOf(getOperand(0)) != 2) {
    return emitOpError("needs operands and results that are matrices of one type");
  }
  for (const int64_t mask : getMasks()) {
    if (mask <= 0 || !(llvm::isPowerOf2_64(mask) || llvm::isMask_64(mask)) ||
        std::cmp_greater_equal(llvm::bit_floor<uint64_t>(mask), ShapeOf(getOperand(0))[1])) {
      return emitOpError("cannot have the mask ") << mask;
    }
  }
  return mlir::success();
}

mlir::LogicalResult RestoreTiesOp::verify() {
  if (getKeys().getType() != getType() || getElements().getType() != getType() ||
      getType().getRank() != 2 || getBody()->getNumArguments() != 1) {
    return emitOpError("needs matrices of one type, and a region that takes one element");
  }
  return mlir::success();
}

mlir::LogicalResult AccumulateOp::verify() {
  if (getInputs().empty() || getInputs().getTypes() != getResultTypes() ||
      RankOf(getResult(0)) != 3 || getBody()->getNumArguments() != 2 * getNumResults()) {
    return emitOpError("needs inputs of rank 3, with a result and two reducer arguments each");
  }
  return mlir::success();
}

mlir::LogicalResult DftOp::verify() {
  const size_t count = getParts().size() * getNumResults();
  if (getParts().size() > 2 || getNumResults() > 2 || count < 2 || RankOf(getRoots()) != 2 ||
      ShapeOf(getRoots())[1] != 2 || RankOf(getOperand(0)) != 3) {
    return emitOpError("needs one or two parts of rank 3, and a pair of parts for each root");
  }
  const bool is_real = count == 2;
  const auto fit = [&](mlir::TypeRange parts) {
    llvm::SmallVector<int64_t> shape(ShapeOf(getOperand(0)));
    shape[1] = is_real && parts.size() == 2 ? getLength() / 2 + 1 : getLength();
    return llvm::all_equal(parts) && parts[0] == getRoots().getType().clone(shape);
  };
  if (fit(getParts().getTypes()) && fit(getResultTypes()) && !(is_real && getLength() % 2 != 0)) {
    return mlir::success();
  }
  return emitOpError("has shapes that do not suit the length ") << getLength();
}

mlir::LogicalResult FusionOp::verify() {
  if (getBody()->getArgumentTypes() != getOperandTypes() || !getBody()->mightHaveTerminator() ||
      getYielded().empty() ||
      getYielded().getTypes() !=
          mlir::TypeRange(getResultTypes()).take_front(getYielded().size()) ||
      getRoot() == nullptr || (!getUnrolled() && getRootResults().empty())) {
    return emitOpError("needs a body that takes its operands and yields its last op's results");
  }
  return mlir::success();
}

mlir::OperandRange FusionOp::getRootResults() {
  const mlir::OperandRange yielded = getYielded();
  return {yielded.begin(), llvm::find_if(yielded, [&](mlir::Value value) {
            return value.getDefiningOp() != getRoot();
          })};
}

mlir::Operation* FusionOp::getHero() {
  // Attention has two products and two reductions. The last product leads.
  for (mlir::Operation& op : llvm::reverse(*getBody())) {
    if (mlir::isa<DotGeneralOp>(op) && !getUnrolled()) return &op;
  }
  for (mlir::Operation& op : *getBody()) {
    if (IsHero(&op)) return &op;
  }
  return getRoot();
}

bool IsHero(mlir::Operation* op) {
  return mlir::isa<AccumulateOp, ConcatenateOp, DftOp, PackedDotOp, ReduceOp, SortOp>(op) ||
         CountDestinations(op) > 0;
}

bool SharesWorkAmongPieces(ConcatenateOp op) {
  constexpr size_t kMaxPieces = 64;
  return op.getInputs().size() <= kMaxPieces && llvm::all_equal(op.getInputs().getTypes());
}

unsigned CountDestinations(mlir::Operation* op) {
  if (auto fusion = mlir::dyn_cast<FusionOp>(op)) {
    op = fusion.getRoot();
    if (fusion.getUnrolled()) {
      const auto count = op->getAttrOfType<mlir::IntegerAttr>(kDestinationsAttribute);
      return count ? count.getInt() : 0;
    }
  }
  return mlir::isa<DynamicUpdateSliceOp, ExchangeOp, RestoreTiesOp, ScatterOp>(op)
             ? op->getNumResults()
             : 0;
}

bool IsInsideUnrolled(mlir::Operation* op) {
  auto fusion = op->getParentOfType<FusionOp>();
  return fusion && fusion.getUnrolled();
}

mlir::Value SkipViews(mlir::Value value) {
  while (auto reshape = value.getDefiningOp<ReshapeOp>()) value = reshape.getOperand();
  return value;
}

llvm::SmallVector<mlir::Value> DonatedArguments(mlir::func::FuncOp function) {
  llvm::SmallVector<mlir::Value> donated(function.getNumResults());
  for (const mlir::BlockArgument argument : function.getArguments()) {
    const auto output =
        function.getArgAttrOfType<mlir::IntegerAttr>(argument.getArgNumber(), kDonationAttribute);
    if (output && output.getValue().ult(donated.size())) {
      donated[output.getValue().getZExtValue()] = argument;
    }
  }
  return donated;
}

}  // namespace graphcc::hlo
