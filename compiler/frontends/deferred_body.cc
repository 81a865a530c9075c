#include "compiler/frontends/deferred_body.h"

#include <string>
#include <utility>

#include "hlo/ir/ops.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Iterators.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;

llvm::SmallVector<mlir::Type> TypesOf(llvm::ArrayRef<Port> ports) {
  return llvm::map_to_vector(ports, [](const Port& port) -> mlir::Type { return port.type; });
}

llvm::SmallVector<mlir::DictionaryAttr> AttributesOf(llvm::ArrayRef<Port> ports, mlir::Builder b,
                                                     bool are_inputs) {
  return llvm::map_to_vector(ports, [&](const Port& port) {
    mlir::NamedAttrList list;
    list.set(kNameAttribute, b.getStringAttr(port.name));
    if (are_inputs && port.paired_with) {
      list.set(kDonationAttribute, b.getI32IntegerAttr(*port.paired_with));
    }
    if (are_inputs ? !port.type.hasStaticShape() : !port.OpenType().hasRank()) {
      list.set(kDimensionsAttribute,
               b.getStrArrayAttr(llvm::to_vector_of<llvm::StringRef>(port.dimensions)));
    }
    return list.getDictionary(b.getContext());
  });
}

// A cast with a region holds an attempt that was given up.
bool MustRun(mlir::Operation* op) {
  if (mlir::isa<mlir::UnrealizedConversionCastOp>(op)) return false;
  const auto stop_at_effect = [](hlo::CustomCallOp call) {
    return call.getHasSideEffect() ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return op->hasTrait<mlir::OpTrait::IsTerminator>() || op->walk(stop_at_effect).wasInterrupted();
}

// Most of what goes is arithmetic on shapes, whose results are now part of other ops.
void EraseUnusedOps(FuncOp function) {
  function->walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>([&](mlir::Operation* op) {
    if (op != function && op->use_empty() && !MustRun(op)) op->erase();
  });
}

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> PlaceholderModule(Signature signature, mlir::Location location,
                                                    llvm::ArrayRef<hlo::Literal> state) {
  for (auto [i, value] : llvm::enumerate(state)) {
    const std::string name = "graphcc.state" + std::to_string(i);
    signature.inputs.push_back({name, value.type(), static_cast<int>(signature.outputs.size())});
    signature.outputs.push_back({name, value.type()});
  }
  mlir::OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(location);
  auto b = mlir::OpBuilder::atBlockEnd(module->getBody());
  auto main =
      b.create<FuncOp>(location, kMainFunction,
                       b.getFunctionType(TypesOf(signature.inputs), TypesOf(signature.outputs)));
  main.setAllArgAttrs(AttributesOf(signature.inputs, b, /*are_inputs=*/true));
  main.setAllResultAttrs(AttributesOf(signature.outputs, b, /*are_inputs=*/false));
  b.setInsertionPointToEnd(main.addEntryBlock());
  auto placeholder = b.create<mlir::UnrealizedConversionCastOp>(location, main.getResultTypes(),
                                                                main.getArguments());
  b.create<mlir::func::ReturnOp>(location, placeholder.getResults());
  return module;
}

mlir::LogicalResult BuildDeferredBody(Model& model, InputValues input_values) {
  FuncOp main = model.MainFunction();
  mlir::Operation* placeholder = *main.getOps<mlir::UnrealizedConversionCastOp>().begin();
  mlir::OpBuilder builder(placeholder);
  const auto inputs = llvm::to_vector(placeholder->getOperands());
  const auto outputs = std::exchange(model.deferred_body, nullptr)(builder, inputs, input_values);
  if (failed(outputs)) return mlir::failure();
  main.front().getTerminator()->setOperands(*outputs);
  main.setType(
      main.getFunctionType().clone(main.getArgumentTypes(), mlir::ValueRange(*outputs).getTypes()));
  llvm::for_each(model.module->getOps<FuncOp>(), EraseUnusedOps);
  return mlir::success();
}

}  // namespace graphcc
