#include "compiler/frontends/deferred_body.h"

#include <string>
#include <utility>

#include "compiler/frontends/port_attributes.h"
#include "hlo/ir/ops.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Iterators.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;

llvm::SmallVector<mlir::Type> TypesOf(llvm::ArrayRef<Port> ports) {
  return llvm::map_to_vector(ports, [](const Port& port) -> mlir::Type { return port.type; });
}

mlir::Attribute DimensionsOf(const Port& port, mlir::Builder b) {
  return b.getStrArrayAttr(llvm::to_vector_of<llvm::StringRef>(port.dimensions));
}

void DescribePorts(const Signature& signature, FuncOp main) {
  mlir::Builder b(main);
  PortAttributes inputs(signature.inputs.size());
  for (auto [port, list] : llvm::zip_equal(signature.inputs, inputs)) {
    list.set(kNameAttribute, b.getStringAttr(port.name));
    if (port.paired_with) list.set(hlo::kDonationAttribute, b.getI32IntegerAttr(*port.paired_with));
    if (!port.type.hasStaticShape()) list.set(kDimensionsAttribute, DimensionsOf(port, b));
  }
  SetInputAttributes(main, inputs);
  PortAttributes outputs(signature.outputs.size());
  for (auto [port, list] : llvm::zip_equal(signature.outputs, outputs)) {
    list.set(kNameAttribute, b.getStringAttr(port.name));
    if (!port.OpenType().hasRank()) list.set(kDimensionsAttribute, DimensionsOf(port, b));
  }
  SetOutputAttributes(main, outputs);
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
  DescribePorts(signature, main);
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
