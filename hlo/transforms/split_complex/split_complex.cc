// Rewrites every complex tensor as a pair of real ones. Vector code wants the parts apart anyway,
// and this way no backend needs to know about complex numbers.
//
//   %z = stablehlo.multiply %x, %y : tensor<8xcomplex<f32>>
// becomes
//   %z_re = %x_re * %y_re - %x_im * %y_im : tensor<8xf32>
//   %z_im = %x_re * %y_im + %x_im * %y_re : tensor<8xf32>
//
// An op that treats the parts alike is made twice. A product is made four times. An op with a
// region carries both parts. Only for a function or a custom call are the parts interleaved, as
// callers store them: complex<f32>[8] becomes f32[8,2].

#include "hlo/transforms/split_complex/split_complex.h"

#include <cstdint>
#include <vector>

#include "hlo/analysis/kernel_calls.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/rearrange.h"
#include "hlo/transforms/split_complex/parts.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::hlo {
namespace split {
namespace {

using mlir::Operation;
using mlir::Value;
using Values = HloBuilder::Values;

// The position of a part among the operands of a `complex` op, and in memory.
constexpr int kRe = 0;
constexpr int kIm = 1;

bool IsComplexValue(Value value) { return IsComplexTensor(value.getType()); }

// A value that is not complex stands for itself.
Value Part(Value value, int part) {
  return IsComplexValue(value) ? value.getDefiningOp()->getOperand(part) : value;
}

mlir::RankedTensorType InterleavedType(mlir::RankedTensorType type) {
  return PartType(type).clone(Join(type.getShape(), Dims{2}));
}

Value Interleave(HloBuilder& b, Value z) {
  const Dims shape = Join(ShapeOf(z), Dims{1});
  return b.Concatenate({b.Reshape(Part(z, kRe), shape), b.Reshape(Part(z, kIm), shape)}, RankOf(z));
}

Value Deinterleave(HloBuilder& b, Value pairs) {
  const auto part = [&](int i) {
    return b.Reshape(b.SliceInDim(pairs, RankOf(pairs) - 1, i, i + 1), ShapeOf(pairs).drop_back());
  };
  const Value re = part(kRe);
  return b.Complex(re, part(kIm));
}

Value SplitConstant(HloBuilder& b, ConstantOp op) {
  const Literal whole = IsSplat(op) ? ReadSplat(op) : ReadConstant(op);
  const int64_t count = whole.num_elements();
  const Literal flat = whole.WithType(PartType(whole.type()).clone({2 * count}));
  const auto part = [&](int64_t i) {
    const Literal values = Slice(flat, {count}, {i}, {2}).WithType(PartType(whole.type()));
    return IsSplat(op) ? CreateSplat(b, b.getLoc(), PartType(op.getType()), values)
                       : CreateConstant(b, b.getLoc(), values);
  };
  const Value re = part(kRe);
  return b.Complex(re, part(kIm));
}

Value SplitIota(HloBuilder& b, IotaOp op) {
  const Value re = b.Iota(PartType(op.getType()), op.getIotaDimension());
  return b.Complex(re, b.ZerosLike(re));
}

// A dot or a convolution. Either operand, or the result, may be real.
Value SplitProduct(HloBuilder& b, Operation* op) {
  const Value lhs = op->getOperand(0);
  const Value rhs = op->getOperand(1);
  const Value result = op->getResult(0);
  const Value widest = IsComplexValue(result) ? result : IsComplexValue(lhs) ? lhs : rhs;
  auto type = TensorTypeOf(result).clone(ComponentType(ElementTypeOf(widest)));
  const auto product = [&](int i, int j) {
    if ((i == kIm && !IsComplexValue(lhs)) || (j == kIm && !IsComplexValue(rhs))) {
      return b.Splat(type, 0);
    }
    Operation* copy = b.clone(*op);
    copy->setOperands({Part(lhs, i), Part(rhs, j)});
    copy->getResult(0).setType(type);
    return Value(copy->getResult(0));
  };
  const Value real_product = product(kRe, kRe);
  const Value re = b.Sub(real_product, product(kIm, kIm));
  if (!IsComplexValue(result)) return b.Convert(re, ElementTypeOf(result));
  const Value mixed_product = product(kRe, kIm);
  return b.Complex(re, b.Add(mixed_product, product(kIm, kRe)));
}

// Whether each part of the result depends on the same part of the operands alone, in the same way.
bool TreatsPartsAlike(Operation* op) {
  if (mlir::isa<ReduceOp, ReduceWindowOp, ScatterOp>(op)) {
    mlir::Block& body = op->getRegion(0).front();
    Value result = body.getTerminator()->getOperand(0);
    return op->getNumResults() == 1 &&
           ((llvm::hasSingleElement(body) && result.getParentBlock() == &body) ||
            mlir::isa_and_present<AddOp, SubtractOp>(MatchSimpleReducer(op->getRegion(0))));
  }
  if (mlir::isa<BitcastConvertOp>(op)) return IsElementwise(op);
  return mlir::isa<AddOp, BroadcastInDimOp, ConcatenateOp, DynamicSliceOp, DynamicUpdateSliceOp,
                   GatherOp, NegOp, PadOp, ReshapeOp, ReverseOp, SelectOp, SliceOp, SubtractOp,
                   TransposeOp>(op);
}

Value ApplyToPart(HloBuilder& b, Operation* op, int part) {
  Operation* copy = b.clone(*op);
  for (mlir::OpOperand& operand : copy->getOpOperands()) operand.set(Part(operand.get(), part));
  copy->walk([](mlir::Block* block) {
    for (Value argument : block->getArguments()) argument.setType(PartType(argument.getType()));
  });
  copy->walk([](Operation* inner) {
    for (Value result : inner->getResults()) result.setType(PartType(result.getType()));
  });
  return copy->getResult(0);
}

// Null if `op` has no rule.
Value SplitResult(HloBuilder& b, Operation* op) {
  if (TreatsPartsAlike(op)) {
    const Value re = ApplyToPart(b, op, kRe);
    return b.Complex(re, ApplyToPart(b, op, kIm));
  }
  return llvm::TypeSwitch<Operation*, Value>(op)
      .Case([&](ConstantOp constant) { return SplitConstant(b, constant); })
      .Case([&](IotaOp iota) { return SplitIota(b, iota); })
      .Case<ConvolutionOp, DotGeneralOp>([&](auto) { return SplitProduct(b, op); })
      .Default([&](auto) { return IsElementwise(op) ? SplitElementwise(b, op) : Value(); });
}

bool CarriesBothParts(Operation* op) {
  return mlir::isa<CaseOp, IfOp, OptimizationBarrierOp, ReduceOp, ReduceWindowOp, ReturnOp,
                   ScatterOp, SortOp, WhileOp>(op) &&
         !TreatsPartsAlike(op);
}

// The arguments come in groups of `group` for each operand. A new group holds the imaginary parts.
void SplitArguments(mlir::Block& block, unsigned group) {
  HloBuilder b(block.getParentOp()->getLoc());
  b.setInsertionPointToStart(&block);
  for (unsigned i = 0; i < block.getNumArguments(); ++i) {
    Value re = block.getArgument(i);
    if (!IsComplexValue(re)) continue;
    re.setType(PartType(re.getType()));
    const Value z = b.Complex(re, block.insertArgument(i + group, re.getType(), re.getLoc()));
    re.replaceAllUsesExcept(z, z.getDefiningOp());
  }
}

// Puts two operands, results or region arguments in the place of each complex one.
Values CarryBothParts(HloBuilder& b, Operation* op) {
  mlir::OperationState state(op->getLoc(), op->getName());
  state.addAttributes(op->getAttrDictionary().getValue());
  for (const Value operand : op->getOperands()) {
    state.addOperands(Part(operand, kRe));
    if (IsComplexValue(operand)) state.addOperands(Part(operand, kIm));
  }
  for (const mlir::Type type : op->getResultTypes()) {
    IsComplexTensor(type) ? state.types.append(2, PartType(type)) : state.addTypes(type);
  }
  for (mlir::Region& region : op->getRegions()) {
    SplitArguments(region.front(), mlir::isa<SortOp>(op) ? 2 : 1);
    state.addRegion()->takeBody(region);
  }

  mlir::ValueRange parts = b.create(state)->getResults();
  Values results;
  for (const Value result : op->getResults()) {
    results.push_back(IsComplexValue(result) ? b.Complex(parts[0], parts[1]) : parts[0]);
    parts = parts.drop_front(IsComplexValue(result) ? 2 : 1);
  }
  return results;
}

// Lets the pass go on past an op without a rule, so that one message can list them all.
void SkipOver(Operation* op) {
  HloBuilder b(op);
  b.setInsertionPointAfter(op);
  for (Value result : llvm::make_filter_range(op->getResults(), IsComplexValue)) {
    const Value zero = b.Splat(PartType(result.getType()), 0);
    result.replaceAllUsesWith(b.Complex(zero, zero));
  }
}

Values InterleaveForCall(HloBuilder& b, Operation* call) {
  Values operands;
  for (const Value x : call->getOperands())
    operands.push_back(IsComplexValue(x) ? Interleave(b, x) : x);
  Operation* copy = b.clone(*call);
  copy->setOperands(operands);
  Values results(copy->getResults());
  for (Value& result : results) {
    if (!IsComplexValue(result)) continue;
    result.setType(InterleavedType(TensorTypeOf(result)));
    result = Deinterleave(b, result);
  }
  return results;
}

mlir::LogicalResult SplitOp(Operation* op) {
  HloBuilder b(op);
  if (IsKernelCall(op)) {
    op->replaceAllUsesWith(InterleaveForCall(b, op));
  } else if (CarriesBothParts(op)) {
    op->replaceAllUsesWith(CarryBothParts(b, op));
  } else if (const Value result = SplitResult(b, op)) {
    op->getResult(0).replaceAllUsesWith(result);
  } else {
    SkipOver(op);
    return mlir::failure();
  }
  op->erase();
  return mlir::success();
}

// Producers come before their users, and an op before the ops in its regions.
std::vector<Operation*> OpsToSplit(mlir::func::FuncOp function) {
  std::vector<Operation*> ops;
  function.walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
    if (mlir::isa<ComplexOp, mlir::func::ReturnOp>(op) ||
        (llvm::none_of(op->getOperands(), IsComplexValue) &&
         llvm::none_of(op->getResults(), IsComplexValue))) {
      return mlir::WalkResult::advance();
    }
    ops.push_back(op);
    return TreatsPartsAlike(op) ? mlir::WalkResult::skip() : mlir::WalkResult::advance();
  });
  return ops;
}

void DeinterleaveArguments(mlir::Block& entry) {
  HloBuilder b(&entry.front());
  for (Value argument : entry.getArguments()) {
    if (!IsComplexValue(argument)) continue;
    const auto uses = llvm::to_vector(llvm::make_pointer_range(argument.getUses()));
    argument.setType(InterleavedType(TensorTypeOf(argument)));
    if (uses.empty()) continue;
    const Value z = Deinterleave(b, argument);
    for (mlir::OpOperand* use : uses) use->set(z);
  }
}

mlir::LogicalResult SplitFunction(mlir::func::FuncOp function) {
  mlir::Block& entry = function.front();
  const std::vector<Operation*> ops = OpsToSplit(function);
  DeinterleaveArguments(entry);
  llvm::DenseSet<Operation*> unsupported;
  for (Operation* op : ops) {
    if (failed(SplitOp(op))) unsupported.insert(op);
  }
  if (!unsupported.empty()) {
    return CheckOpsAreSupported(function->getParentOfType<mlir::ModuleOp>(), [&](Operation* op) {
      return !unsupported.contains(op) && (!mlir::isa<CustomCallOp>(op) || IsKernelCall(op));
    });
  }

  Operation* terminator = entry.getTerminator();
  HloBuilder b(terminator);
  for (mlir::OpOperand& result : terminator->getOpOperands()) {
    if (IsComplexValue(result.get())) result.set(Interleave(b, result.get()));
  }
  function.setType(b.getFunctionType(entry.getArgumentTypes(), terminator->getOperandTypes()));
  function.walk([](ComplexOp pair) { pair.erase(); });
  return mlir::success();
}

}  // namespace
}  // namespace split

mlir::LogicalResult SplitComplex(mlir::ModuleOp module) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (!function.isExternal() && failed(split::SplitFunction(function))) return mlir::failure();
  }
  ReleaseUnusedBlobs(module);
  return mlir::success();
}

}  // namespace graphcc::hlo
