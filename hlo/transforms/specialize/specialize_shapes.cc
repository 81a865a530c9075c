// Fixes every shape, given those of the arguments. A model with symbolic dimensions computes its
// sizes as tensors, so one pass from first op to last can evaluate them just in time.
//
//   %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<5x4xf32>) -> tensor<i32>
//   %shape = stablehlo.reshape (%n * 4) : tensor<1xi32>
//   %y = stablehlo.dynamic_reshape %x, %shape : tensor<?xf32>
// becomes
//   %y = stablehlo.reshape %x : tensor<20xf32>
//
// A branch that is known is inlined first: the others may be for other sizes or platforms, and need
// not be valid. A shape that changes from one iteration or branch to another is an error.

#include "hlo/transforms/specialize/specialize_shapes.h"

#include <optional>

#include "hlo/ir/ops.h"
#include "hlo/transforms/specialize/known_values.h"
#include "hlo/transforms/specialize/static_forms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace graphcc::hlo {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;

bool IsDynamic(mlir::Type type) {
  if (auto tuple = mlir::dyn_cast<mlir::TupleType>(type)) return llvm::any_of(tuple, IsDynamic);
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(type);
  return shaped && !shaped.hasStaticShape();
}

LogicalResult CheckStatic(Operation* op, llvm::StringRef role, mlir::TypeRange types) {
  const auto dynamic = llvm::find_if(types, IsDynamic);
  if (dynamic == types.end()) return mlir::success();
  mlir::InFlightDiagnostic error = op->emitOpError();
  if (auto call = mlir::dyn_cast<CustomCallOp>(op)) error << "@" << call.getCallTargetName() << " ";
  return error << "has " << role << " " << FormatType(*dynamic)
               << ", whose shape does not follow from those of the inputs";
}

LogicalResult Verify(Operation* op) { return op->getName().verifyInvariants(op); }

void SetTypes(mlir::ValueRange values, mlir::TypeRange types) {
  for (auto [value, type] : llvm::zip_equal(values, types)) Value(value).setType(type);
}

// These have no shape rule. On one device, those of them that are supported forward their operands.
bool HasTypesOfOperands(Operation* op) {
  return mlir::isa<CustomCallOp, AllGatherOp, ReduceScatterOp>(op) &&
         llvm::any_of(op->getResultTypes(), IsDynamic) &&
         llvm::equal(op->getOperandTypes(), op->getResultTypes(), [](mlir::Type a, mlir::Type b) {
           return mlir::getElementTypeOrSelf(a) == mlir::getElementTypeOrSelf(b) &&
                  succeeded(mlir::verifyCompatibleShape(a, b));
         });
}

LogicalResult Refine(Operation* op) {
  if (HasTypesOfOperands(op)) SetTypes(op->getResults(), op->getOperandTypes());
  if (failed(Verify(op))) return mlir::failure();
  if (llvm::none_of(op->getResultTypes(), IsDynamic)) return mlir::success();
  const auto types = RefineResultTypes(op);
  if (failed(types)) return mlir::failure();
  SetTypes(op->getResults(), *types);
  return CheckStatic(op, "the result", *types);
}

class Specializer {
 public:
  explicit Specializer(InputSource inputs) : known_(inputs) {}

  LogicalResult VisitRegion(mlir::Region& region) {
    if (region.empty()) return mlir::success();
    if (failed(CheckStatic(region.getParentOp(), "the argument", region.getArgumentTypes()))) {
      return mlir::failure();
    }
    for (Operation* op = &region.front().front(); op != &region.front().back();) {
      if (mlir::Region* branch = KnownBranch(op)) {
        op = InlineBranch(op, branch->front());
        continue;
      }
      Operation* next = op->getNextNode();
      if (failed(Visit(op))) return mlir::failure();
      op = next;
    }
    return mlir::success();
  }

 private:
  LogicalResult Visit(Operation* op) {
    for (mlir::Region& region : op->getRegions()) {
      if (mlir::isa<WhileOp>(op)) SetTypes(region.getArguments(), op->getOperandTypes());
      if (failed(VisitRegion(region))) return mlir::failure();
    }
    // A static form may rely on what the verifier says of the operands' new types.
    if (!mlir::isa<CustomCallOp>(op) && failed(Verify(op))) return mlir::failure();
    const specialize::StaticForm form = specialize::MakeStatic(op, known_);
    if (failed(form)) return mlir::failure();
    if (*form != op) {
      if (*form != nullptr) op->replaceAllUsesWith(*form);
      op->erase();
    }
    return *form == nullptr ? mlir::success() : Refine(*form);
  }

  // An index that names no branch picks the last.
  mlir::Region* KnownBranch(Operation* op) {
    if (!mlir::isa<IfOp, CaseOp>(op) || RankOf(op->getOperand(0)) != 0) return nullptr;
    const std::optional<Dims> index = known_.Find(op->getOpOperand(0));
    if (!index) return nullptr;
    if (mlir::isa<IfOp>(op)) return &op->getRegion(index->front() != 0 ? 0 : 1);
    return &op->getRegion(std::min<uint64_t>(index->front(), op->getNumRegions() - 1));
  }

  // Gives the op at which to go on.
  static Operation* InlineBranch(Operation* op, mlir::Block& branch) {
    op->replaceAllUsesWith(branch.getTerminator()->getOperands());
    branch.getTerminator()->erase();
    op->getBlock()->getOperations().splice(std::next(op->getIterator()), branch.getOperations());
    Operation* next = op->getNextNode();
    op->erase();
    return next;
  }

  specialize::KnownValues known_;
};

}  // namespace

LogicalResult SpecializeShapes(mlir::ModuleOp module, InputSource inputs) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (function.isExternal()) continue;
    if (failed(Specializer(inputs).VisitRegion(function.getBody()))) return mlir::failure();
    mlir::Block& body = function.front();
    function.setType(mlir::FunctionType::get(module.getContext(), body.getArgumentTypes(),
                                             body.getTerminator()->getOperandTypes()));
    EraseUnusedOps(function.getBody());  // The arithmetic on shapes.
  }
  return mlir::success();
}

LogicalResult SpecializeShapes(mlir::ModuleOp module) {
  return SpecializeShapes(module, [](unsigned argument, Operation* user) {
    return mlir::FailureOr<Literal>(user->emitOpError("needs the value of argument ")
                                    << argument << " at compile time");
  });
}

bool HasDynamicShapes(mlir::ModuleOp module) {
  const mlir::WalkResult result = module.walk([](Operation* op) {
    auto call = mlir::dyn_cast<CustomCallOp>(op);
    auto function = mlir::dyn_cast<mlir::func::FuncOp>(op);
    const bool is_dynamic =
        (function && (llvm::any_of(function.getArgumentTypes(), IsDynamic) ||
                      llvm::any_of(function.getResultTypes(), IsDynamic))) ||
        llvm::any_of(op->getResultTypes(), IsDynamic) ||
        mlir::isa<DynamicPadOp, RealDynamicSliceOp, DynamicGatherOp, DynamicConvOp,
                  SetDimensionSizeOp>(op) ||
        (call && llvm::is_contained(ShapeCustomCalls(), call.getCallTargetName()));
    return is_dynamic ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  });
  return result.wasInterrupted();
}

}  // namespace graphcc::hlo
