#include "backends/gpu/ptx.h"

#include <memory>

#include "backends/common/llvm/lowering.h"
#include "backends/common/llvm/machine_code.h"
#include "backends/common/llvm/optimizer.h"
#include "backends/gpu/target.h"
#include "backends/gpu/vector_accesses.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"

namespace graphcc::gpu {
namespace {

// The first version that lets a kernel have more than 512 pointers.
constexpr llvm::StringLiteral kPtxVersion = "+ptx81";

// The emitters have tiled and vectorised. Two things matter here: the ranges of thread and block
// numbers make 64-bit divisions narrow, and the alignment of the parameters makes accesses wide.
constexpr llvm::StringLiteral kPipeline =
    "lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
    "correlated-propagation,infer-address-spaces,reassociate,"
    "loop-mssa(loop-instsimplify,loop-rotate,licm,simple-loop-unswitch),"
    "loop(indvars,loop-deletion,loop-unroll-full),"
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,correlated-propagation,early-cse<memssa>,"
    "loop-unroll<O2;no-runtime>,dse,loop-mssa(licm),instcombine<no-verify-fixpoint>,"
    "infer-alignment,adce,simplifycfg";

std::unique_ptr<llvm::TargetMachine> CreateMachine() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  const llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string unused;
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;  // Only where an op says `contract`.
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, "sm_" + std::to_string(kOldestArchitecture), kPtxVersion,
                                options, std::nullopt));
}

std::unique_ptr<llvm::Module> Lower(mlir::ModuleOp kernels, llvm::TargetMachine& machine,
                                    llvm::LLVMContext& context, bool verify) {
  mlir::registerNVVMDialectTranslation(*kernels.getContext());
  std::unique_ptr<llvm::Module> module = codegen::LowerToLlvm(kernels, machine, context, verify);
  if (!module || (verify && llvm::verifyModule(*module, &llvm::errs()))) {
    llvm::reportFatalInternalError("invalid kernels");
  }
  return module;
}

}  // namespace

llvm::Expected<std::string> GeneratePtx(llvm::ArrayRef<mlir::ModuleOp> parts, bool verify) {
  const std::unique_ptr<llvm::TargetMachine> machine = CreateMachine();
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = Lower(parts.front(), *machine, context, verify);
  for (const mlir::ModuleOp part : parts.drop_front()) {
    if (llvm::Linker::linkModules(*module, Lower(part, *machine, context, verify))) {
      llvm::reportFatalInternalError("the kernels do not link");
    }
  }
  InferAlignments(*module);
  codegen::OptimizeFunctions(*module, *machine, kPipeline);
  SplitOddLoads(*module);
  RoundInPairs(*module);
  llvm::Expected<codegen::MachineCode> code =
      codegen::GenerateMachineCode(*module, *machine, llvm::CodeGenFileType::AssemblyFile);
  if (!code) return code.takeError();
  return code->file->getBuffer().str();
}

}  // namespace graphcc::gpu
