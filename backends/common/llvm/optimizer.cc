// Kernels arrive tiled, vectorised and unrolled as their emitter chose. What remains for LLVM is
// scalar clean-up: index arithmetic, loop-invariant code, and loops of a few steps. Its -O2
// pipeline would take several times as long, and would merge the kernels into one huge function.

#include "backends/common/llvm/optimizer.h"

#include "backends/common/llvm/partitions.h"
#include "backends/common/llvm/systems.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"

namespace graphcc::codegen {
namespace {

constexpr llvm::StringLiteral kModulePipeline =
    "globaldce,always-inline,"
    "function(lower-expect,sroa,early-cse,simplifycfg),"
    // Task ranges and the weights' address become constants in the kernels.
    "ipsccp<no-func-spec>,deadargelim,cgscc(function-attrs)";

constexpr llvm::StringLiteral kFunctionPipeline =
    "instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
    "loop-mssa(loop-instsimplify,loop-rotate,licm,simple-loop-unswitch),"
    "loop(indvars,loop-deletion,loop-unroll-full),"
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,early-cse<memssa>,correlated-propagation,"
    "dse,loop-mssa(licm),vector-combine,instcombine<no-verify-fixpoint>,adce,simplifycfg";

constexpr int kMaxStoresInRun = 64;

// LLVM's instruction schedulers take cubic time in the stores of one block, and a
// concatenation can unroll to thousands. An empty statement with side effects ends their search.
void SeparateLongRunsOfStores(llvm::BasicBlock& block) {
  llvm::IRBuilder<> builder(block.getContext());
  auto* barrier = llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false), "", "",
                                       /*hasSideEffects=*/true);
  int stores = 0;
  for (llvm::Instruction& instruction : block) {
    if (llvm::isa<llvm::CallInst>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction)) {
      stores = 0;
    } else if (instruction.mayWriteToMemory() && ++stores > kMaxStoresInRun) {
      builder.SetInsertPoint(&instruction);
      builder.CreateCall(barrier);
      stores = 1;
    }
  }
}

// What the target's linkers, loaders and debuggers expect.
void FollowConventions(llvm::Module& module) {
  const llvm::Triple& triple = module.getTargetTriple();
  // Binds memcpy and the like when the program loads. Lazy binding would run the dynamic linker,
  // with its locks and its large stack frame, inside the first call.
  if (triple.isOSLinux()) module.setRtLibUseGOT();
  const bool is_hosted = SystemOf(triple).has_operating_system;
  for (llvm::Function& function : module) {
    // Firmware has no global offset table to find a function in.
    if (triple.isThumb() || (!triple.isOSLinux() && !function.isDeclaration())) {
      function.setDSOLocal(true);
    }
    if (function.isDeclaration()) continue;
    function.setDoesNotThrow();
    // For debuggers and profilers. In firmware it would pull in the C++ unwinder.
    function.setUWTableKind(is_hosted ? llvm::UWTableKind::Async : llvm::UWTableKind::None);
    if (triple.isMacOSX()) function.addFnAttr("frame-pointer", "non-leaf");
  }
}

void RunPipeline(llvm::Module& module, llvm::TargetMachine& machine, llvm::StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
    llvm::reportFatalInternalError(std::move(error));
  }
  passes.run(module, modules);
}

std::unique_ptr<llvm::TargetMachine> CopyOf(const llvm::TargetMachine& machine) {
  return std::unique_ptr<llvm::TargetMachine>(machine.getTarget().createTargetMachine(
      machine.getTargetTriple(), machine.getTargetCPU(), machine.getTargetFeatureString(),
      machine.Options, machine.getRelocationModel(), machine.getCodeModel(),
      machine.getOptLevel()));
}

}  // namespace

void SetProcessor(llvm::Module& module, const llvm::TargetMachine& machine) {
  const bool has_avx512 =
      machine.getTargetTriple().isX86() && machine.getMCSubtargetInfo()->checkFeatures("+avx512f");
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr("target-cpu", machine.getTargetCPU());
    function.addFnAttr("target-features", machine.getTargetFeatureString());
    // Intel's processors default to 256.
    if (has_avx512) function.addFnAttr("prefer-vector-width", "512");
  }
}

void OptimizeFunctions(llvm::Module& module, llvm::TargetMachine& machine,
                       llvm::StringRef pipeline) {
  const std::string passes = ("function(" + pipeline + ")").str();
  TransformInPartitions(module, [&](llvm::Module& part) {
    // A machine caches its subtargets without a lock.
    RunPipeline(part, &part == &module ? machine : *CopyOf(machine), passes);
  });
}

void Optimize(llvm::Module& module, llvm::TargetMachine& machine) {
  FollowConventions(module);
  RunPipeline(module, machine, kModulePipeline);
  OptimizeFunctions(module, machine, kFunctionPipeline);
  RunPipeline(module, machine, "globaldce");
  for (llvm::Function& function : module) llvm::for_each(function, SeparateLongRunsOfStores);
}

}  // namespace graphcc::codegen
