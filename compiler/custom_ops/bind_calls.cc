#include "compiler/custom_ops/bind_calls.h"

#include <utility>
#include <vector>

#include "compiler/custom_ops/matched_call.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/called_computation.h"
#include "hlo/transforms/inline_calls.h"
#include "hlo/transforms/specialize/specialize_shapes.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::custom_ops {
namespace {

using hlo::CustomCallOp;
using llvm::createStringError;
using llvm::Error;

// Where older releases of JAX put the attributes.
constexpr llvm::StringLiteral kOldAttributes = "mhlo.backend_config";

std::vector<std::pair<CustomCallOp, const Definition*>> DefinedCalls(mlir::ModuleOp module,
                                                                     const Library& library) {
  std::vector<std::pair<CustomCallOp, const Definition*>> calls;
  module.walk([&](CustomCallOp call) {
    if (const Definition* op = library.FindByTarget(call.getCallTargetName())) {
      calls.emplace_back(call, op);
    }
  });
  return calls;
}

bool IsToken(mlir::Type type) { return mlir::isa<hlo::TokenType>(type); }

llvm::Expected<mlir::DictionaryAttr> AttributesOf(CustomCallOp call) {
  const mlir::Attribute config = call.getBackendConfigAttr();
  if (auto attributes = mlir::dyn_cast_if_present<mlir::DictionaryAttr>(config)) return attributes;
  if (auto attributes = call->getAttrOfType<mlir::DictionaryAttr>(kOldAttributes))
    return attributes;
  if (config && !mlir::cast<mlir::StringAttr>(config).empty()) {
    return createStringError("has a string for its backend_config, in place of named attributes");
  }
  return mlir::DictionaryAttr::get(call.getContext());
}

Error CheckForm(CustomCallOp call) {
  for (mlir::Operation* outer = call->getParentOp(); !mlir::isa<mlir::func::FuncOp>(outer);
       outer = outer->getParentOp()) {
    if (mlir::isa<hlo::CaseOp, hlo::IfOp, hlo::WhileOp>(outer)) continue;
    return createStringError("is inside " + outer->getName().getStringRef() +
                             ", where no kernel can be called");
  }
  if (call.getCalledComputationsAttr() && !call.getCalledComputationsAttr().empty()) {
    return createStringError("has called computations, which no kernel can call");
  }
  for (const mlir::ArrayAttr layouts :
       {call.getOperandLayoutsAttr(), call.getResultLayoutsAttr()}) {
    if (!layouts) continue;
    for (auto layout : layouts.getAsRange<mlir::DenseIntElementsAttr>()) {
      const auto order = llvm::to_vector(layout.getValues<int64_t>());
      if (std::ranges::is_sorted(order, std::greater())) continue;
      return createStringError("asks for a layout that is not row-major, as a kernel's are");
    }
  }
  return Error::success();
}

// HLO puts several results into a tuple.
llvm::SmallVector<mlir::Type> FlatResultTypes(CustomCallOp call) {
  if (call.getNumResults() == 1) {
    auto tuple = mlir::dyn_cast<mlir::TupleType>(call.getResult(0).getType());
    if (tuple) return llvm::to_vector(tuple.getTypes());
  }
  return llvm::to_vector(call.getResultTypes());
}

Error CheckResults(CustomCallOp call, const Definition& op, const MatchedCall& matched) {
  llvm::SmallVector<mlir::Type> types = FlatResultTypes(call);
  llvm::erase_if(types, IsToken);
  if (types.size() != op.outputs.size()) {
    return createStringError("has %zu outputs, but its definition has %zu", types.size(),
                             op.outputs.size());
  }
  for (auto [output, type, wanted] : llvm::zip_equal(op.outputs, types, matched.outputs)) {
    if (type == wanted) continue;
    return createStringError("has " + hlo::FormatType(type) + " for output '" + output.name +
                             "', but its definition gives " + hlo::FormatType(wanted));
  }
  return Error::success();
}

// Calls with effects keep their order without tokens.
void ReplaceCall(mlir::OpBuilder& b, CustomCallOp call, mlir::ValueRange outputs) {
  llvm::SmallVector<mlir::Value> results;
  for (const mlir::Type type : FlatResultTypes(call)) {
    if (IsToken(type)) {
      results.push_back(b.create<hlo::CreateTokenOp>(call.getLoc(), type));
    } else {
      results.push_back(outputs.front());
      outputs = outputs.drop_front();
    }
  }
  if (call.getResultTypes() != mlir::ValueRange(results).getTypes()) {
    results = {b.create<hlo::TupleOp>(call.getLoc(), results)};
  }
  call->replaceAllUsesWith(results);
  call.erase();
}

class Binder {
 public:
  explicit Binder(llvm::StringRef backend) : backend_(backend) {}

  Error Bind(CustomCallOp call, const Definition& op) {
    if (!llvm::is_contained(op.backends, backend_)) {
      return createStringError("needs a kernel for " + backend_ +
                               ", which is not among the backends of its definition");
    }
    if (Error error = CheckForm(call)) return error;
    auto attributes = AttributesOf(call);
    if (!attributes) return attributes.takeError();
    const auto inputs = llvm::filter_to_vector(
        call.getInputs(), [](mlir::Value input) { return !IsToken(input.getType()); });
    auto matched = MatchCall(op, mlir::ValueRange(inputs).getTypes(), *attributes);
    if (!matched) return matched.takeError();
    if (Error error = CheckResults(call, op, *matched)) return error;

    mlir::OpBuilder b(call);
    CustomCallOp plain = CreateCall(b, call.getLoc(), op, inputs, *attributes, *matched);
    if (call.getHasSideEffect()) plain.setHasSideEffect(true);
    const mlir::ArrayAttr arguments = KernelArguments(op, *matched, *b.getContext());
    const std::string symbol = op.KernelSymbol(backend_);
    hlo::SetKernelCall(
        plain, hlo::KernelCall{op.name, symbol, NumberOf(plain, arguments),
                               op.stateful ? states_++ : hlo::KernelCall::kNoState, arguments});
    ReplaceCall(b, call, plain.getResults());
    return Error::success();
  }

 private:
  int64_t NumberOf(CustomCallOp call, mlir::ArrayAttr arguments) {
    if (call.getHasSideEffect()) return numbers_++;
    const auto [entry, is_new] = pure_.try_emplace({call.getCallTargetNameAttr(), arguments});
    if (is_new) entry->second = numbers_++;
    return entry->second;
  }

  llvm::StringRef backend_;
  int64_t numbers_ = 0;
  int64_t states_ = 0;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, int64_t> pure_;
};

}  // namespace

void MarkEffects(mlir::ModuleOp module, const Library& library) {
  for (auto [call, op] : DefinedCalls(module, library)) {
    if (op->HasEffects()) call.setHasSideEffect(true);
  }
}

mlir::LogicalResult BindCalls(mlir::ModuleOp module, const Library& library,
                              llvm::StringRef backend) {
  module.walk([](CustomCallOp call) { hlo::SetKernelCall(call, std::nullopt); });
  if (DefinedCalls(module, library).empty()) return mlir::success();
  // Each call of a function gets state of its own, and the branches for other platforms go.
  MarkEffects(module, library);
  if (failed(hlo::InlineCalls(module)) || failed(hlo::SpecializeShapes(module))) {
    return mlir::failure();
  }
  Binder binder(backend);
  for (auto [call, op] : DefinedCalls(module, library)) {
    if (Error error = binder.Bind(call, *op)) {
      return RefuseCall(hlo::EmitCallError(call), *op, llvm::toString(std::move(error)));
    }
  }
  return mlir::success();
}

}  // namespace graphcc::custom_ops
