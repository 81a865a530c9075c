#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/llvm/machine_code.h"
#include "backends/common/weight_layout.h"
#include "compiler/compile.h"
#include "compiler/pipeline.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace graphcc {

// Takes the entries of one object through the stages, filling in its interface on the way. A
// backend supplies those between optimised HLO and an LLVM module for the host.
class BackendCompiler {
 public:
  using File = std::unique_ptr<llvm::MemoryBuffer>;

  virtual ~BackendCompiler() = default;

  mlir::FailureOr<File> Run();
  mlir::LogicalResult EmitPrograms();

  const Interface& interface() const { return interface_; }
  const std::optional<WeightsFile>& weights_file() const { return weights_file_; }
  virtual std::vector<codegen::ProfiledStep> steps() const { return {}; }

 protected:
  BackendCompiler(std::vector<EntryModel> entries, Machines machines,
                  const CompileOptions& options);

  // Plans an entry's core ops for each variant, and calls `use` while the module holds the plan.
  virtual mlir::LogicalResult PlanEach(size_t entry,
                                       llvm::function_ref<void(size_t variant)> use) = 0;
  virtual void EmitProgram(size_t entry, size_t variant) = 0;
  virtual mlir::FailureOr<std::string> EmitPtx() = 0;
  // The host's code, the runtime and the exported functions. Null after an error.
  virtual std::unique_ptr<llvm::Module> BuildModule(const llvm::TargetMachine& baseline,
                                                    llvm::LLVMContext& llvm_context) = 0;
  virtual llvm::Error Measure(const llvm::Module& /*module*/,
                              const codegen::MachineCode& /*code*/) {
    return llvm::Error::success();
  }

  // The start of each plan.
  mlir::LogicalResult Optimize(size_t entry);

  mlir::ModuleOp ModuleOf(size_t entry) { return *entries_[entry].model.module; }
  PassOptions pass_options() const { return {options_.verify, options_.observers}; }
  void NeedWorkspace(size_t entry, int64_t bytes);

  std::vector<EntryModel> entries_;
  mlir::MLIRContext& context_;  // For errors that are of no one entry.
  const CompileOptions& options_;
  const llvm::Triple host_;
  Interface interface_;
  codegen::WeightLayout weights_;

 private:
  bool IsText() const { return options_.product < Product::kObject; }

  mlir::LogicalResult Expand(size_t entry);
  mlir::LogicalResult PlaceState(size_t entry);
  void RenumberKernelCalls(size_t entry);
  void NoteKernelCalls(size_t entry);
  mlir::LogicalResult PlaceWeights();
  std::string Title(size_t entry) const;
  std::string PrintImports();
  mlir::LogicalResult CheckStateHasOwner();
  mlir::LogicalResult CheckMemoryIsAddressable();
  mlir::FailureOr<std::string> PrintPlans();
  mlir::FailureOr<File> CompileHostCode();
  llvm::Expected<File> GenerateFile(llvm::Module& module, llvm::TargetMachine& baseline);

  std::optional<WeightsFile> weights_file_;  // It takes everything out of `weights_`.
};

std::unique_ptr<BackendCompiler> CreateCpuCompiler(std::vector<EntryModel> entries,
                                                   Machines machines,
                                                   const CompileOptions& options);
std::unique_ptr<BackendCompiler> CreateGpuCompiler(std::vector<EntryModel> entries,
                                                   Machines machines,
                                                   const CompileOptions& options);

}  // namespace graphcc
