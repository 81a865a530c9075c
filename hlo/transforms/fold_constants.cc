// Computes at compile time what does not depend on the inputs. Above all that is preparing weights:
// converting, scaling, transposing and padding them costs nothing once it is done here.
//
//   %w = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
//   %t = stablehlo.transpose %w, dims = [1, 0]
// becomes
//   %t = stablehlo.constant dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>
//
// Ops on splats give splats, at any size, without expanding them. Other ops go to the interpreter,
// under limits that are relative to the constants that they read, so weights of any size fold. An
// op stays if its result would be much larger than those constants, as a broadcast's or an iota's
// is: a backend computes these for free inside a fusion. It also stays if it needs more than a few
// steps per element, as a large dot or a long loop does, or if the interpreter cannot run it.

#include "hlo/transforms/fold_constants.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "hlo/analysis/widening.h"
#include "hlo/evaluator/elementwise.h"
#include "hlo/evaluator/interpreter.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"

namespace graphcc::hlo {
namespace {

// Sizes are in elements. A tensor may exceed the constants that it comes from by this factor...
constexpr double kMaxGrowth = 2;
// ...or be of any size up to these: as a result, and as an operand expanded only to compute one.
constexpr double kSmallResult = 1024;
constexpr double kSmallOperand = 1 << 16;

// Backends pad weights to a whole number of tiles, and rely on that folding.
constexpr int64_t kMaxTile = 128;

// Some tens of milliseconds, and a few passes over the data.
constexpr double kBaseWork = 1 << 22;
constexpr double kWorkPerElement = 4;

// Folding this much has left about as much garbage, which is then worth a walk over the module.
constexpr int64_t kBytesBetweenReleases = int64_t{128} << 20;

double Elements(mlir::Value tensor) { return static_cast<double>(CountElements(tensor)); }

bool IsStaticTensor(mlir::Type type) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.hasStaticShape();
}

// The purpose of a barrier is to hide its operands from passes such as this one.
bool IsCandidate(mlir::Operation* op) {
  return !mlir::isa<ConstantOp, OptimizationBarrierOp>(op) && op->getNumResults() > 0 &&
         llvm::all_of(op->getResultTypes(), IsStaticTensor);
}

// The element of every one of `values` as a scalar, if all are splat constants.
std::optional<eval::Literals> ReadSplats(mlir::ValueRange values) {
  eval::Literals scalars;
  for (const mlir::Value value : values) {
    auto constant = value.getDefiningOp<ConstantOp>();
    if (!constant || !IsSplat(constant)) return std::nullopt;
    scalars.push_back(ReadSplat(constant));
  }
  return scalars;
}

// The operands from which `op` copies its result's elements, if copying is all that it does.
mlir::ValueRange CopiedOperands(mlir::Operation* op) {
  if (mlir::isa<BroadcastInDimOp, ReshapeOp, TransposeOp, ReverseOp, SliceOp, DynamicSliceOp,
                GatherOp>(op)) {
    return op->getOperands().take_front(1);
  }
  if (mlir::isa<PadOp, DynamicUpdateSliceOp>(op)) return op->getOperands().take_front(2);
  if (mlir::isa<ConcatenateOp>(op)) return op->getOperands();
  return {};
}

// The one element of the result of `op`, if splat operands make that a splat.
std::optional<Literal> FoldToSplat(mlir::Operation* op) {
  const bool is_elementwise = IsElementwise(op);
  const auto scalars =
      ReadSplats(is_elementwise ? mlir::ValueRange(op->getOperands()) : CopiedOperands(op));
  if (!scalars || scalars->empty()) return std::nullopt;
  if (is_elementwise) {
    const eval::ScalarFunction function = eval::MakeScalarFunction(op);
    if (!function) return std::nullopt;
    return eval::ApplyElementwise(function, *scalars,
                                  mlir::RankedTensorType::get({}, ElementTypeOf(op->getResult(0))));
  }
  const auto is_first = [&](const Literal& x) { return x.bytes() == scalars->front().bytes(); };
  if (!llvm::all_of(*scalars, is_first)) return std::nullopt;
  return scalars->front();
}

// The ops behind the values that an op uses, each after those that it uses itself. Besides
// constants they are the iotas and broadcasts of constants that were too large to fold alone.
using Sources = llvm::SetVector<mlir::Operation*>;

bool AddSource(mlir::Value value, Sources& sources) {
  mlir::Operation* source = value.getDefiningOp();
  if (source == nullptr || !IsStaticTensor(value.getType())) return false;
  if (auto broadcast = mlir::dyn_cast<BroadcastInDimOp>(source)) {
    auto constant = broadcast.getOperand().getDefiningOp<ConstantOp>();
    if (!constant) return false;
    sources.insert(constant);
  } else if (!mlir::isa<ConstantOp, IotaOp>(source)) {
    return false;
  }
  sources.insert(source);
  return true;
}

std::optional<Sources> FindSources(mlir::Operation* op) {
  Sources sources;
  const auto add = [&](mlir::Value value) { return AddSource(value, sources); };
  // The operands settle most ops, without a walk over their regions.
  if (!llvm::all_of(op->getOperands(), add) || !llvm::all_of(ValuesReadBy(op), add)) {
    return std::nullopt;
  }
  return sources;
}

// How many elements the object would hold for these sources.
double StoredElements(const Sources& sources) {
  double stored = 0;
  for (mlir::Operation* source : sources) {
    auto constant = mlir::dyn_cast<ConstantOp>(source);
    if (constant) stored += IsSplat(constant) ? 1 : Elements(constant);
  }
  return stored;
}

bool PadsToTiles(mlir::Operation* op) {
  auto pad = mlir::dyn_cast<PadOp>(op);
  return pad && AllAre(pad.getEdgePaddingLow(), 0) && AllAre(pad.getInteriorPadding(), 0) &&
         llvm::all_of(pad.getEdgePaddingHigh(), [](int64_t amount) { return amount < kMaxTile; });
}

// The work that `op` may take, or none if it would build a tensor that is too large.
std::optional<double> WorkBudget(mlir::Operation* op, const Sources& sources) {
  const double stored = StoredElements(sources);
  const double max_operand = std::max(kSmallOperand, kMaxGrowth * stored);
  double touched = 0;
  for (mlir::Operation* source : sources) {
    if (Elements(source->getResult(0)) > max_operand) return std::nullopt;
    touched += Elements(source->getResult(0));
  }
  const double max_result = PadsToTiles(op) ? std::max(kSmallOperand, kMaxTile * touched)
                                            : std::max(kSmallResult, kMaxGrowth * stored);
  for (const mlir::Value result : op->getResults()) {
    if (Elements(result) > max_result) return std::nullopt;
    touched += Elements(result);
  }
  return kBaseWork + kWorkPerElement * touched;
}

class Folder {
 public:
  explicit Folder(mlir::ModuleOp module) : module_(module) {}

  void Fold(mlir::Operation* op) {
    const std::vector<mlir::Value> constants = CreateResults(op);
    if (constants.empty()) return;
    op->replaceAllUsesWith(constants);
    EraseWithUnusedSources(op);
    if (bytes_since_release_ < kBytesBetweenReleases) return;
    ReleaseUnusedBlobs(module_);
    bytes_since_release_ = 0;
  }

 private:
  // Constants for the results of `op`, or none if it stays.
  std::vector<mlir::Value> CreateResults(mlir::Operation* op) {
    mlir::OpBuilder builder(op);
    if (const std::optional<Literal> scalar = FoldToSplat(op)) {
      return {CreateSplat(builder, op->getLoc(), TensorTypeOf(op->getResult(0)), *scalar)};
    }
    std::vector<mlir::Value> constants;
    for (const Literal& literal : Interpret(op)) {
      constants.push_back(CreateConstant(builder, op->getLoc(), literal));
      bytes_since_release_ += ByteSize(literal.type());
    }
    return constants;
  }

  // The interpreter knows no op with a side effect, so whatever it can run may be removed.
  eval::Literals Interpret(mlir::Operation* op) {
    const std::optional<Sources> sources = FindSources(op);
    if (!sources) return {};
    const std::optional<double> budget = WorkBudget(op, *sources);
    if (!budget) return {};
    eval::Interpreter interpreter(symbols_, *budget);
    for (mlir::Operation* source : *sources) {
      if (mlir::failed(interpreter.Run(source))) return {};
    }
    if (mlir::failed(interpreter.Run(op))) return {};
    return interpreter.Lookup(op->getResults());
  }

  static void EraseWithUnusedSources(mlir::Operation* op) {
    Sources sources;
    for (const mlir::Value value : ValuesReadBy(op)) AddSource(value, sources);
    op->erase();
    for (mlir::Operation* source : llvm::reverse(sources)) {
      if (source->use_empty()) source->erase();
    }
  }

  mlir::ModuleOp module_;
  mlir::SymbolTableCollection symbols_;
  int64_t bytes_since_release_ = 0;
};

mlir::LogicalResult FoldWhere(mlir::ModuleOp module, bool (*should_fold)(mlir::Operation*)) {
  Folder folder(module);
  // Only the op at hand and ops that come before it are erased, which a post-order walk allows.
  module.walk([&](mlir::Operation* op) {
    if (should_fold(op)) folder.Fold(op);
  });
  ReleaseUnusedBlobs(module);
  return mlir::success();
}

}  // namespace

mlir::LogicalResult FoldConstants(mlir::ModuleOp module) { return FoldWhere(module, IsCandidate); }

mlir::LogicalResult FoldConstantsWithoutWidening(mlir::ModuleOp module) {
  return FoldWhere(module, [](mlir::Operation* op) {
    return IsCandidate(op) && (!IsWidening(op) || ReadSplats(op->getOperands()));
  });
}

}  // namespace graphcc::hlo
