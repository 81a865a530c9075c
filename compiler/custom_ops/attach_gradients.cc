#include "compiler/custom_ops/attach_gradients.h"

#include <vector>

#include "hlo/analysis/kernel_calls.h"
#include "hlo/builder/builder.h"
#include "hlo/builder/gradient_markers.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/called_computation.h"
#include "mlir/IR/SymbolTable.h"

namespace graphcc::custom_ops {
namespace {

using hlo::CustomCallOp;
using mlir::func::FuncOp;

bool HasCotangent(mlir::Value value) {
  const mlir::Type element = hlo::ElementTypeOf(value);
  return hlo::IsFloat(element) || hlo::IsComplex(element);
}

// Those that `gradient` has too. The op's defaults come before the gradient's.
mlir::DictionaryAttr SharedAttributes(CustomCallOp call, const Definition& op,
                                      const Definition& gradient) {
  const auto given = mlir::cast<mlir::DictionaryAttr>(call.getBackendConfigAttr());
  mlir::Builder b(call);
  llvm::SmallVector<mlir::NamedAttribute> shared;
  for (const Attribute& attribute : op.attributes) {
    if (gradient.FindAttribute(attribute.name) == nullptr) continue;
    const mlir::Attribute value = given.get(attribute.name);
    shared.emplace_back(attribute.name,
                        value ? value : WriteAttribute(b, *attribute.default_value, attribute));
  }
  return b.getDictionaryAttr(shared);
}

// A function as hlo::GradientOverride wants it, which calls the op `gradient`.
mlir::FailureOr<FuncOp> BuildGradient(CustomCallOp call, const Definition& op,
                                      const Definition& gradient, mlir::SymbolTable& symbols) {
  hlo::HloBuilder b(call.getLoc());
  llvm::SmallVector<mlir::Type> parameters(call.getOperandTypes());
  llvm::append_range(parameters, call.getResultTypes());
  auto function = FuncOp::create(call.getLoc(), gradient.name,
                                 b.getFunctionType(parameters, call.getOperandTypes()));
  function.setPrivate();
  symbols.insert(function);
  b.setInsertionPointToStart(function.addEntryBlock());

  const mlir::ValueRange arguments = function.getArguments();
  const mlir::ValueRange inputs = arguments.take_front(call.getNumOperands());
  llvm::SmallVector<mlir::Value> operands(inputs);
  llvm::append_range(operands,
                     llvm::make_filter_range(arguments.drop_front(inputs.size()), HasCotangent));
  const auto error = [&] {
    return hlo::EmitCallError(call) << "has a gradient whose call of '" << gradient.name << "' ";
  };
  auto cotangents =
      BuildCall(b, call.getLoc(), gradient, operands, SharedAttributes(call, op, gradient), error);
  if (failed(cotangents)) return mlir::failure();
  const auto wanted = llvm::filter_to_vector(inputs, HasCotangent);
  if (!llvm::equal(cotangents->getTypes(), mlir::ValueRange(wanted).getTypes())) {
    return RefuseCall(error(), gradient,
                      "gives " + hlo::FormatTypes(mlir::ValueRange(*cotangents)) + " in place of " +
                          hlo::FormatTypes(mlir::ValueRange(wanted)));
  }
  llvm::SmallVector<mlir::Value> results;
  size_t next = 0;
  for (const mlir::Value input : inputs) {
    results.push_back(HasCotangent(input) ? (*cotangents)[next++] : b.ZerosLike(input));
  }
  b.create<mlir::func::ReturnOp>(results);
  return function;
}

void Override(CustomCallOp call, const Definition& op, FuncOp function) {
  mlir::OpBuilder b(call->getBlock(), std::next(call->getIterator()));
  const mlir::ValueRange marked = hlo::OverrideGradient(b, call.getLoc(),
                                                        {.name = op.name,
                                                         .function = function,
                                                         .inputs = call.getInputs(),
                                                         .outputs = call.getResults()});
  for (auto [result, replacement] : llvm::zip_equal(call.getResults(), marked)) {
    result.replaceAllUsesExcept(replacement, replacement.getDefiningOp());
  }
}

}  // namespace

mlir::LogicalResult AttachGradients(mlir::ModuleOp module, const Library& library,
                                    GradientOptions& options) {
  options.ops = library.shared_from_this();
  std::vector<CustomCallOp> calls;
  module.walk([&](CustomCallOp call) {
    if (hlo::IsKernelCall(call) && call.getNumResults() > 0) calls.push_back(call);
  });
  mlir::SymbolTable symbols(module);
  for (CustomCallOp call : calls) {
    const Definition& op = *library.FindByTarget(call.getCallTargetName());
    const bool is_supplied =
        llvm::any_of(options.overrides, [&](const auto& given) { return given.name == op.name; });
    if (is_supplied || !op.gradient_file.empty()) {
      if (!is_supplied) options.overrides.push_back({op.name, op.gradient_file, op.origin});
      Override(call, op, nullptr);
    } else if (const Definition* gradient = library.FindByName(op.gradient_op)) {
      const mlir::FailureOr<FuncOp> function = BuildGradient(call, op, *gradient, symbols);
      if (failed(function)) return mlir::failure();
      Override(call, op, *function);
    }
  }
  return mlir::success();
}

}  // namespace graphcc::custom_ops
