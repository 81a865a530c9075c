// A sharding says where a tensor lives and not what it holds, so one device can ignore it.
//
//   %y = sdy.sharding_constraint %x <@mesh, [{"data"}]> : tensor<8xf32>
//   %z = sdy.manual_computation(%y) ... (%a: tensor<8xf32>) { %b = negate %a; sdy.return %b }
// becomes
//   %z = negate %x
//
// The exception is code written for one shard, as jax.shard_map gives it. That is the whole
// program only if there is one device, and is refused otherwise.

#include "compiler/frontends/sharding/drop_sharding.h"

#include <optional>

#include "compiler/frontends/sharding/shardy_dialect.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc {
namespace {

constexpr llvm::StringLiteral kShardBoundaries[] = {"SPMDFullToShardShape", "SPMDShardToFullShape",
                                                    "xla.sdy.GlobalToLocalShape",
                                                    "xla.sdy.LocalToGlobalShape"};

// GSPMD writes its ops as custom calls, and so does Shardy in HLO and in older exports.
std::optional<ShardyForm> FormOf(mlir::Operation* op) {
  auto call = mlir::dyn_cast<hlo::CustomCallOp>(op);
  if (!call) return FindShardyOp(op->getName().getStringRef());
  if (const mlir::ArrayAttr callees = call.getCalledComputationsAttr(); callees && !callees.empty())
    return std::nullopt;
  const llvm::StringRef target = call.getCallTargetName();
  if (llvm::is_contained(kShardBoundaries, target)) return ShardyForm::kPerDevice;
  if (target != "Sharding" && !target.starts_with(kShardyPrefix)) return std::nullopt;
  return op->use_empty() ? ShardyForm::kHint : ShardyForm::kIdentity;
}

mlir::LogicalResult CheckOneDevice(mlir::ModuleOp module, mlir::Operation* op) {
  for (llvm::StringRef name : {"mhlo.num_partitions", "mhlo.num_replicas"}) {
    auto count = module->getAttrOfType<mlir::IntegerAttr>(name);
    if (!count || count.getValue().ule(1)) continue;
    mlir::InFlightDiagnostic error = mlir::emitError(op->getLoc());
    error << "this code runs on each of " << count.getValue().getLimitedValue()
          << " devices, but graphcc compiles for one";
    error.attachNote() << "export the function with a mesh of one device";
    return error;
  }
  return mlir::success();
}

mlir::LogicalResult Forward(mlir::Operation* op, mlir::ValueRange from, mlir::ValueRange to) {
  if (from.size() != to.size()) {
    return op->emitOpError() << "passes " << from.size() << " values to " << to.size();
  }
  for (auto [source, target] : llvm::zip_equal(from, to)) {
    if (source.getType() != target.getType()) {
      return op->emitOpError() << "turns " << hlo::FormatType(source.getType()) << " into "
                               << hlo::FormatType(target.getType())
                               << ", which needs several devices, but graphcc compiles for one";
    }
    mlir::Value(target).replaceAllUsesWith(source);
  }
  return mlir::success();
}

// Makes the users of `op` use what it computes from, so that it can be erased.
mlir::LogicalResult Bypass(mlir::Operation* op) {
  if (op->getNumRegions() == 0) return Forward(op, op->getOperands(), op->getResults());
  mlir::Region& region = op->getRegion(0);
  if (!region.hasOneBlock() || region.front().empty() ||
      FormOf(&region.front().back()) != ShardyForm::kReturn) {
    return op->emitOpError("needs one block that ends in sdy.return");
  }
  mlir::Block& body = region.front();
  if (failed(Forward(op, op->getOperands(), body.getArguments())) ||
      failed(Forward(op, body.back().getOperands(), op->getResults()))) {
    return mlir::failure();
  }
  body.back().erase();
  op->getBlock()->getOperations().splice(op->getIterator(), body.getOperations());
  return mlir::success();
}

mlir::LogicalResult DropOp(mlir::ModuleOp module, mlir::Operation* op, ShardyForm form) {
  if (form == ShardyForm::kReturn) {
    if (op->getParentOp()->isRegistered()) return op->emitOpError("must end an sdy computation");
    return mlir::success();
  }
  if (form != ShardyForm::kMesh && !op->getParentOfType<mlir::func::FuncOp>()) {
    return op->emitOpError("must be in a function");
  }
  if (form == ShardyForm::kPerDevice && failed(CheckOneDevice(module, op))) return mlir::failure();
  bool is_bare = (form == ShardyForm::kMesh || form == ShardyForm::kHint) && op->use_empty();
  if (!is_bare && failed(Bypass(op))) return mlir::failure();
  op->erase();
  return mlir::success();
}

mlir::DictionaryAttr WithoutSharding(mlir::DictionaryAttr attributes) {
  auto is_sharding = [](mlir::NamedAttribute attribute) {
    return attribute.getName().strref().starts_with("sdy.") ||
           attribute.getName() == "mhlo.sharding";
  };
  if (llvm::none_of(attributes, is_sharding)) return attributes;
  auto kept = llvm::to_vector(attributes);
  llvm::erase_if(kept, is_sharding);
  return mlir::DictionaryAttr::getWithSorted(attributes.getContext(), kept);
}

void DropAttributes(mlir::Operation* op) {
  op->setDiscardableAttrs(WithoutSharding(op->getDiscardableAttrDictionary()));
  auto function = mlir::dyn_cast<mlir::func::FuncOp>(op);
  if (!function) return;
  llvm::SmallVector<mlir::DictionaryAttr> inputs;
  llvm::SmallVector<mlir::DictionaryAttr> outputs;
  function.getAllArgAttrs(inputs);
  function.getAllResultAttrs(outputs);
  function.setAllArgAttrs(llvm::map_to_vector(inputs, WithoutSharding));
  function.setAllResultAttrs(llvm::map_to_vector(outputs, WithoutSharding));
}

}  // namespace

mlir::LogicalResult DropSharding(mlir::ModuleOp module) {
  mlir::WalkResult result = module.walk([&](mlir::Operation* op) -> mlir::WalkResult {
    if (std::optional<ShardyForm> form = FormOf(op)) return DropOp(module, op, *form);
    DropAttributes(op);
    return mlir::success();
  });
  return mlir::failure(result.wasInterrupted());
}

}  // namespace graphcc
