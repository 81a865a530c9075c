#include "compiler/supported_ops.h"

#include <vector>

#include "compiler/frontends/onnx/reader.h"
#include "compiler/frontends/tensorflow/reader.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/evaluator/evaluator.h"
#include "hlo/ir/ops.h"
#include "hlo/transforms/custom_call_targets.h"
#include "hlo/transforms/expand/ops/expand_ops.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc {
namespace {

using Names = std::vector<llvm::StringRef>;

// A dialect defines only the ops that are supported.
Names OpsOf(mlir::MLIRContext& context, llvm::StringRef dialect) {
  context.getOrLoadDialect(dialect);
  Names names;
  for (const mlir::RegisteredOperationName op : context.getRegisteredOperations()) {
    if (op.getDialectNamespace() == dialect) names.push_back(op.stripDialect());
  }
  return names;
}

template <typename List>
std::string Row(llvm::StringRef title, List names) {
  llvm::sort(names);
  return "| " + title.str() + " | `" + llvm::join(names, "`, `") + "` |\n";
}

}  // namespace

mlir::LogicalResult CheckOnlyCoreOpsRemain(mlir::ModuleOp module) {
  hlo::UnsupportedOps unsupported;
  module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
    if (mlir::isa<mlir::ModuleOp, mlir::func::FuncOp, mlir::func::ReturnOp, hlo::ReturnOp>(op) ||
        hlo::CanEvaluate(op) || hlo::IsKernelCall(op)) {
      return;
    }
    unsupported.Add(op, hlo::IsCollective(op) ? " on several devices" : "");
  });
  return unsupported.Report();
}

std::string SupportedOpsTable(mlir::MLIRContext& context) {
  std::string table = "| Kind | Supported |\n| --- | --- |\n" +
                      Row("`stablehlo`", OpsOf(context, "stablehlo")) +
                      Row("`chlo`", OpsOf(context, "chlo"));
  for (const hlo::CustomCallFamily& family : hlo::SupportedCustomCalls()) {
    table += Row("Custom calls: " + family.purpose.str(), family.targets);
  }
  return table + Row("ONNX", SupportedOnnxOps()) + Row("TensorFlow", SupportedTensorFlowOps());
}

}  // namespace graphcc
