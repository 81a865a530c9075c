#include "hlo/analysis/unsupported_ops.h"

#include "hlo/ir/ops.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc::hlo {

void UnsupportedOps::Add(llvm::StringRef name, mlir::Location location) {
  ++uses_.insert({name.str(), Uses{.first = location}}).first->second.count;
}

void UnsupportedOps::Add(mlir::Operation* op, const llvm::Twine& circumstance) {
  std::string name = op->getName().getStringRef().str();
  auto call = mlir::dyn_cast<CustomCallOp>(op);
  if (call && call.getCallTargetNameAttr()) name += " @" + call.getCallTargetName().str();
  Add((name + circumstance).str(), op->getLoc());
}

mlir::LogicalResult UnsupportedOps::Report() const {
  if (uses_.empty()) return mlir::success();
  mlir::InFlightDiagnostic error = mlir::emitError(uses_.front().second.first);
  error << (uses_.size() == 1 ? "unsupported op: " : "unsupported ops: ")
        << llvm::join(llvm::make_first_range(uses_), ", ");
  for (const auto& [name, uses] : uses_) {
    mlir::Diagnostic& note = error.attachNote(uses.first) << name << " is used here";
    if (uses.count > 1) note << ", the first of " << uses.count << " times";
    NameUnsupportedOp(note, name);
  }
  if (llvm::any_of(llvm::make_first_range(uses_),
                   [](llvm::StringRef name) { return name.contains("custom_call @"); })) {
    error.attachNote()
        << "if a custom call is an op of your own, give its definition with --ops FILE";
  }
  return error;
}

void NameUnsupportedOp(mlir::Diagnostic& note, llvm::StringRef name) {
  note.getMetadata().emplace_back(mlir::StringAttr::get(note.getLocation().getContext(), name));
}

mlir::StringAttr UnsupportedOpOf(mlir::Diagnostic& note) {
  if (note.getMetadata().empty()) return nullptr;
  return mlir::cast<mlir::StringAttr>(note.getMetadata().front().getAsAttribute());
}

mlir::LogicalResult CheckOpsAreSupported(mlir::ModuleOp module,
                                         llvm::function_ref<bool(mlir::Operation*)> is_supported) {
  UnsupportedOps unsupported;
  module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
    if (mlir::isa<mlir::ModuleOp, mlir::func::FuncOp>(op) ||
        op->hasTrait<mlir::OpTrait::IsTerminator>() || is_supported(op)) {
      return;
    }
    unsupported.Add(op);
  });
  return unsupported.Report();
}

}  // namespace graphcc::hlo
