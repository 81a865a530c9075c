#include "backends/common/llvm/target_table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TargetSelect.h"

namespace graphcc::codegen {
namespace {

using llvm::Triple;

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

void InitializeArm() {
  LLVMInitializeARMTargetInfo();
  LLVMInitializeARMTarget();
  LLVMInitializeARMTargetMC();
  LLVMInitializeARMAsmPrinter();
}

void InitializeWebAssembly() {
  LLVMInitializeWebAssemblyTargetInfo();
  LLVMInitializeWebAssemblyTarget();
  LLVMInitializeWebAssemblyTargetMC();
  LLVMInitializeWebAssemblyAsmPrinter();
}

constexpr llvm::StringLiteral kX86Cpus = "x86-64, x86-64-v3, x86-64-v4, skylake or znver4";
constexpr llvm::StringLiteral kV7emCpus = "cortex-m4 or cortex-m7";
constexpr llvm::StringLiteral kV81mCpus = "cortex-m55 or cortex-m85";
constexpr llvm::StringLiteral kNoFpu = "+soft-float,-fpregs";
// Helium is optional, and flushes subnormals.
constexpr llvm::StringLiteral kNoHelium = "-mve";

constexpr TargetRow kTargets[] = {
    {"x86_64-linux-gnu", InitializeX86, "x86-64", kX86Cpus},
    {"aarch64-linux-gnu", InitializeAArch64, "generic",
     "generic, cortex-a76, neoverse-n1 or neoverse-v2"},
    {"x86_64-windows-gnu", InitializeX86, "x86-64", kX86Cpus},
    {"x86_64-windows-msvc", InitializeX86, "x86-64", kX86Cpus},
    {"arm64-apple-macos", InitializeAArch64, "apple-m1", "apple-m1 or apple-m4"},
    {"wasm32", InitializeWebAssembly, "generic", "generic or lime1", "+simd128"},
    {"thumbv6m-none-eabi", InitializeArm, "cortex-m0", "cortex-m0 or cortex-m0plus", kNoFpu},
    {"thumbv7m-none-eabi", InitializeArm, "cortex-m3", "cortex-m3", kNoFpu},
    {"thumbv7em-none-eabi", InitializeArm, "cortex-m4", kV7emCpus, kNoFpu},
    {"thumbv7em-none-eabihf", InitializeArm, "cortex-m4", kV7emCpus},
    {"thumbv8m.base-none-eabi", InitializeArm, "cortex-m23", "cortex-m23", kNoFpu},
    {"thumbv8m.main-none-eabi", InitializeArm, "cortex-m33", "cortex-m33", kNoFpu},
    {"thumbv8m.main-none-eabihf", InitializeArm, "cortex-m33", "cortex-m33"},
    {"thumbv8.1m.main-none-eabi", InitializeArm, "cortex-m55", kV81mCpus, kNoFpu},
    {"thumbv8.1m.main-none-eabihf", InitializeArm, "cortex-m55", kV81mCpus, kNoHelium},
};

bool TakesSameCode(const Triple& row, const Triple& triple) {
  if (row.getArch() != triple.getArch() || row.getObjectFormat() != triple.getObjectFormat()) {
    return false;
  }
  if (row.isOSLinux()) {
    return triple.isOSLinux() && !triple.isX32() && triple.getEnvironment() != Triple::GNUILP32;
  }
  if (row.getSubArch() != triple.getSubArch()) return false;
  if (row.isWasm()) return triple.isOSUnknown() || triple.isOSWASI() || triple.isOSEmscripten();
  if (row.isMacOSX()) return triple.isMacOSX();
  return row.getOS() == triple.getOS() && row.getEnvironment() == triple.getEnvironment();
}

}  // namespace

const TargetRow* FindTarget(const Triple& triple) {
  for (const TargetRow& row : kTargets) {
    if (TakesSameCode(Triple(Triple::normalize(row.triple)), triple)) return &row;
  }
  return nullptr;
}

std::string ListTargets() {
  return llvm::join(llvm::map_range(kTargets, [](const TargetRow& row) { return row.triple; }),
                    ", ");
}

}  // namespace graphcc::codegen
