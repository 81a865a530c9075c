#include "backends/common/llvm/target_machine.h"

#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace graphcc::codegen {
namespace {

void InitializeX86() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();  // For the runtime's cpuid.
}

void InitializeAArch64() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
}

struct Architecture {
  llvm::Triple::ArchType type;
  void (*initialize)();
  llvm::StringLiteral baseline_cpu;
  llvm::StringLiteral required_features;  // LLVM's x86 processors include 32-bit ones.
  llvm::StringLiteral example_cpus;
};

constexpr Architecture kArchitectures[] = {
    {llvm::Triple::x86_64, InitializeX86, "x86-64", "+64bit",
     "x86-64, x86-64-v3, x86-64-v4, skylake or znver4"},
    {llvm::Triple::aarch64, InitializeAArch64, "generic", "",
     "generic, cortex-a76, neoverse-n1 or neoverse-v2"},
};

// The families of extensions that generated code may use. A virtual machine often hides others,
// such as those for power management, and that does no harm.
constexpr llvm::StringLiteral kArithmeticExtensions[] = {
    "avx",  "bmi", "f16c", "fma",  "gfni", "lzcnt",   "movbe",    "popcnt", "sse",
    "ssse", "tbm", "xop",  "neon", "sve",  "dotprod", "fullfp16", "i8mm",   "bf16"};

const Architecture* FindArchitecture(const llvm::Triple& triple) {
  if (!triple.isOSLinux() || !triple.isOSBinFormatELF() || triple.isX32() ||
      triple.getEnvironment() == llvm::Triple::GNUILP32) {
    return nullptr;
  }
  for (const Architecture& architecture : kArchitectures) {
    if (architecture.type == triple.getArch()) return &architecture;
  }
  return nullptr;
}

bool IsHost(const llvm::Triple& triple) {
  llvm::Triple host(llvm::sys::getProcessTriple());
  return triple.getArch() == host.getArch() && triple.getOS() == host.getOS();
}

std::string HostFeatures() {
  std::vector<std::string> features;
  for (const auto& [name, present] : llvm::sys::getHostCPUFeatures()) {
    features.push_back((present ? "+" : "-") + name.str());
  }
  llvm::sort(features);
  return llvm::join(features, ",");
}

bool IsKnownCpu(const llvm::Target& target, const llvm::Triple& triple,
                const Architecture& architecture, llvm::StringRef cpu) {
  auto describe = [&](llvm::StringRef name) {
    return std::unique_ptr<llvm::MCSubtargetInfo>(
        target.createMCSubtargetInfo(triple.str(), name, /*Features=*/""));
  };
  return describe(architecture.baseline_cpu)->isCPUStringValid(cpu) &&
         describe(cpu)->checkFeatures(architecture.required_features);
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> CreateTargetMachine(llvm::StringRef triple,
                                                                         llvm::StringRef cpu) {
  llvm::Triple parsed(
      llvm::Triple::normalize(triple.empty() ? llvm::sys::getProcessTriple() : triple.str()));
  if (triple.empty()) parsed.setVendor(llvm::Triple::UnknownVendor);
  const Architecture* architecture = FindArchitecture(parsed);
  if (architecture == nullptr) {
    return llvm::createStringError("unsupported target '" + triple +
                                   "'; the targets are x86_64-linux-gnu and aarch64-linux-gnu");
  }
  architecture->initialize();
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(parsed, problem);
  if (target == nullptr) return llvm::createStringError(problem);

  if (cpu.empty())
    cpu = triple.empty() ? llvm::StringLiteral("native") : architecture->baseline_cpu;
  std::string features;
  if (cpu == "native") {
    if (!IsHost(parsed)) {
      return llvm::createStringError("the processor 'native' means this machine, which is not " +
                                     parsed.str());
    }
    cpu = llvm::sys::getHostCPUName();
    features = HostFeatures();
  } else if (!IsKnownCpu(*target, parsed, *architecture, cpu)) {
    return llvm::createStringError("unknown processor '" + cpu + "' for " + parsed.str() +
                                   "; use one of LLVM's names, such as " +
                                   architecture->example_cpus);
  }

  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;  // Only where an op says `contract`.
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(parsed, cpu, features, options, llvm::Reloc::PIC_,
                                  llvm::CodeModel::Small, llvm::CodeGenOptLevel::Default));
}

llvm::Error CheckRunsOnHost(const llvm::TargetMachine& machine) {
  if (!IsHost(machine.getTargetTriple())) {
    return llvm::createStringError("this machine cannot run code for " +
                                   machine.getTargetTriple().str());
  }
  llvm::StringMap<bool> host = llvm::sys::getHostCPUFeatures();
  for (const auto& feature : machine.getMCSubtargetInfo()->getEnabledProcessorFeatures()) {
    llvm::StringRef name = feature.Key;
    auto on_host = host.find(name);
    if (on_host == host.end() || on_host->second) continue;
    if (llvm::any_of(kArithmeticExtensions,
                     [&](auto family) { return name.starts_with(family); })) {
      return llvm::createStringError("this machine cannot run code for " + machine.getTargetCPU() +
                                     ": it lacks " + name);
    }
  }
  return llvm::Error::success();
}

}  // namespace graphcc::codegen
