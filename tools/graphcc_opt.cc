// graphcc-opt runs chosen passes on HLO text and prints the result. The lit tests use it.

#include <cstdlib>
#include <memory>
#include <string>

#include "backends/common/llvm/target_machine.h"
#include "backends/cpu/target.h"
#include "compiler/dialects.h"
#include "compiler/passes.h"
#include "compiler/supported_ops.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

namespace graphcc {
namespace {

// Presents a row of the pass table to MLIR's pass manager.
class TablePass : public mlir::PassWrapper<TablePass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TablePass)

  TablePass(const graphcc::Pass& row, const Targets& targets) : row_(row), targets_(targets) {}

  llvm::StringRef getArgument() const override { return row_.name; }
  llvm::StringRef getName() const override { return row_.name; }
  llvm::StringRef getDescription() const override { return row_.summary; }

  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    graphcc::HloDialects().appendTo(registry);
  }

  void runOnOperation() override {
    if (mlir::failed(row_.run(getOperation(), targets_))) signalPassFailure();
  }

 private:
  const graphcc::Pass& row_;
  const Targets& targets_;
};

int Main(int argc, char** argv) {
  // The default is not the host, so that a test's result is the same everywhere.
  llvm::cl::opt<std::string> triple("target", llvm::cl::desc("Target triple"),
                                    llvm::cl::init("x86_64-linux-gnu"));
  llvm::cl::opt<std::string> cpu_name(
      "cpu", llvm::cl::desc("Processor; x86-64-v3 unless --target is given"));
  llvm::cl::opt<bool> list_ops("list-ops", llvm::cl::desc("Print the table in docs/ops.md"));

  Targets targets;  // Described once the flags are parsed, which needs the passes' names.
  for (const Pass& row : AllPasses()) {
    mlir::registerPass([&] { return std::make_unique<TablePass>(row, targets); });
  }
  mlir::DialectRegistry registry = HloDialects();
  auto [input, output] = mlir::registerAndParseCLIOptions(argc, argv, "graphcc-opt", registry);

  if (list_ops) {
    mlir::MLIRContext context(registry);
    llvm::outs() << SupportedOpsTable(context);
    return EXIT_SUCCESS;
  }

  if (cpu_name.empty() && triple.getNumOccurrences() == 0) cpu_name = "x86-64-v3";
  auto machine = codegen::CreateTargetMachine(triple, cpu_name);
  if (!machine) {
    llvm::errs() << "graphcc-opt: error: " << llvm::toString(machine.takeError()) << "\n";
    return EXIT_FAILURE;
  }
  targets.cpu = cpu::DescribeTarget(**machine);
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, input, output, registry));
}

}  // namespace
}  // namespace graphcc

int main(int argc, char** argv) { return graphcc::Main(argc, argv); }
