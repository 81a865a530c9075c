#include "backends/common/llvm/target_machine.h"

#include <string>
#include <vector>

#include "backends/common/llvm/target_table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace graphcc::codegen {
namespace {

// The families of extensions that generated code may use. A virtual machine often hides others,
// such as those for power management, and that does no harm.
constexpr llvm::StringLiteral kArithmeticExtensions[] = {
    "avx",  "bmi", "f16c", "fma",  "gfni", "lzcnt",   "movbe",    "popcnt", "sse",
    "ssse", "tbm", "xop",  "neon", "sve",  "dotprod", "fullfp16", "i8mm",   "bf16"};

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

bool IsKnownCpu(const llvm::Target& target, const llvm::Triple& triple, const TargetRow& row,
                llvm::StringRef cpu) {
  // LLVM would add the triple's instructions to those of a smaller core.
  if (triple.isThumb()) {
    return llvm::ARM::parseCPUArch(cpu) == llvm::ARM::parseArch(triple.getArchName());
  }
  auto describe = [&](llvm::StringRef name) {
    return std::unique_ptr<llvm::MCSubtargetInfo>(
        target.createMCSubtargetInfo(triple.str(), name, /*Features=*/""));
  };
  // LLVM's x86 processors include 32-bit ones.
  return describe(row.baseline_cpu)->isCPUStringValid(cpu) &&
         (!triple.isX86() || describe(cpu)->checkFeatures("+64bit"));
}

// One spelling for each target, with what LLVM needs to know and a user may leave out.
llvm::Triple ParseTriple(llvm::StringRef text) {
  llvm::Triple triple(
      llvm::Triple::normalize(text.empty() ? llvm::sys::getProcessTriple() : text.str()));
  if (text.empty()) triple.setVendor(llvm::Triple::UnknownVendor);
  if (triple.isARM()) triple.setArchName(("thumb" + triple.getArchName().drop_front(3)).str());
  if (triple.isMacOSX() && triple.getOSMajorVersion() == 0) triple.setOSName("macosx11.0");
  return triple;
}

llvm::TargetOptions OptionsFor(const llvm::Triple& triple) {
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;  // Only where an op says `contract`.
  if (triple.isThumb()) {
    options.FloatABIType = UsesFpu(triple) ? llvm::FloatABI::Hard : llvm::FloatABI::Soft;
    // Calls memcpy rather than __aeabi_memcpy, which not every C library has.
    options.EABIVersion = llvm::EABI::GNU;
  }
  return options;
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> CreateTargetMachine(llvm::StringRef triple,
                                                                         llvm::StringRef cpu) {
  const llvm::Triple parsed = ParseTriple(triple);
  const TargetRow* row = FindTarget(parsed);
  if (row == nullptr) {
    return llvm::createStringError("unsupported target '" + triple + "'; the targets are " +
                                   ListTargets());
  }
  row->initialize();
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(parsed, problem);
  if (target == nullptr) return llvm::createStringError(problem);

  if (cpu.empty()) cpu = triple.empty() ? llvm::StringLiteral("native") : row->baseline_cpu;
  std::string features = row->features.str();
  if (cpu == "native") {
    if (!IsHost(parsed)) {
      return llvm::createStringError("the processor 'native' means this machine, which is not " +
                                     parsed.str());
    }
    cpu = llvm::sys::getHostCPUName();
    features = HostFeatures();
  } else if (!IsKnownCpu(*target, parsed, *row, cpu)) {
    return llvm::createStringError("unknown processor '" + cpu + "' for " + parsed.str() +
                                   "; use one of LLVM's names, such as " + row->example_cpus);
  }

  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(parsed, cpu, features, OptionsFor(parsed), llvm::Reloc::PIC_,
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
