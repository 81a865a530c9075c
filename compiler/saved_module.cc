#include "compiler/saved_module.h"

#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc {
namespace {

std::vector<hlo::ConstantOp> BlobConstants(mlir::ModuleOp module) {
  std::vector<hlo::ConstantOp> constants;
  module.walk([&](hlo::ConstantOp op) {
    if (mlir::isa<mlir::DenseResourceElementsAttr>(op.getValue())) constants.push_back(op);
  });
  return constants;
}

}  // namespace

SavedModule::SavedModule(mlir::ModuleOp module) : module_(module.clone()) {
  for (hlo::ConstantOp op : BlobConstants(module)) blobs_.push_back(hlo::ReadConstant(op));
}

mlir::OwningOpRef<mlir::ModuleOp> SavedModule::Restore() const {
  mlir::OwningOpRef<mlir::ModuleOp> module = module_.get().clone();
  for (auto [op, blob] : llvm::zip_equal(BlobConstants(*module), blobs_)) {
    mlir::OpBuilder builder(op);
    op.replaceAllUsesWith(hlo::CreateConstant(builder, op.getLoc(), blob));
    op.erase();
  }
  return module;
}

void Discard(mlir::ModuleOp module) {
  module.getBody()->clear();
  hlo::ReleaseUnusedBlobs(module);
}

}  // namespace graphcc
