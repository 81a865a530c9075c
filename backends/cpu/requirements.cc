// The tables hold the extensions that LLVM can choose by itself for arithmetic and memory access.
// Others, such as those for cryptography or power management, are never used, and asking for them
// would refuse the many virtual machines that hide them.

#include "backends/cpu/requirements.h"

#include "backends/common/llvm/systems.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace graphcc::cpu {
namespace {

struct Extension {
  llvm::StringLiteral feature;  // As LLVM spells it.
  Requirement requirement;
};

constexpr Requirement All(FeatureWord word, uint32_t mask) { return {word, mask, mask}; }
constexpr Requirement Bit(FeatureWord word, int bit) { return All(word, 1U << bit); }

// A field of four bits.
constexpr Requirement Level(FeatureWord word, int bit, uint32_t level = 1) {
  return {word, 0xFU << bit, level << bit};
}

constexpr Extension kX86Extensions[] = {
    {"+sse3", Bit(kLeaf1Ecx, 0)},
    {"+ssse3", Bit(kLeaf1Ecx, 9)},
    {"+fma", Bit(kLeaf1Ecx, 12)},
    {"+sse4.1", Bit(kLeaf1Ecx, 19)},
    {"+sse4.2", Bit(kLeaf1Ecx, 20)},
    {"+movbe", Bit(kLeaf1Ecx, 22)},
    {"+popcnt", Bit(kLeaf1Ecx, 23)},
    {"+avx", Bit(kLeaf1Ecx, 28)},
    {"+f16c", Bit(kLeaf1Ecx, 29)},
    {"+bmi", Bit(kLeaf7Ebx, 3)},
    {"+avx2", Bit(kLeaf7Ebx, 5)},
    {"+bmi2", Bit(kLeaf7Ebx, 8)},
    {"+avx512f", Bit(kLeaf7Ebx, 16)},
    {"+avx512dq", Bit(kLeaf7Ebx, 17)},
    {"+avx512ifma", Bit(kLeaf7Ebx, 21)},
    {"+avx512cd", Bit(kLeaf7Ebx, 28)},
    {"+avx512bw", Bit(kLeaf7Ebx, 30)},
    {"+avx512vl", Bit(kLeaf7Ebx, 31)},
    {"+avx512vbmi", Bit(kLeaf7Ecx, 1)},
    {"+avx512vbmi2", Bit(kLeaf7Ecx, 6)},
    {"+gfni", Bit(kLeaf7Ecx, 8)},
    {"+avx512vnni", Bit(kLeaf7Ecx, 11)},
    {"+avx512bitalg", Bit(kLeaf7Ecx, 12)},
    {"+avx512vpopcntdq", Bit(kLeaf7Ecx, 14)},
    {"+avx512fp16", Bit(kLeaf7Edx, 23)},
    {"+avxvnni", Bit(kLeaf7Subleaf1Eax, 4)},
    {"+avx512bf16", Bit(kLeaf7Subleaf1Eax, 5)},
    {"+avxifma", Bit(kLeaf7Subleaf1Eax, 23)},
    {"+avxvnniint8", Bit(kLeaf7Subleaf1Edx, 4)},
    {"+avxneconvert", Bit(kLeaf7Subleaf1Edx, 5)},
    {"+avxvnniint16", Bit(kLeaf7Subleaf1Edx, 10)},
    {"+egpr", Bit(kLeaf7Subleaf1Edx, 21)},
    {"+avx10.2-256", {kLeaf24Ebx, 0xFF, 2}},
    {"+lzcnt", Bit(kExtendedLeaf1Ecx, 5)},
    {"+sse4a", Bit(kExtendedLeaf1Ecx, 6)},
    {"+xop", Bit(kExtendedLeaf1Ecx, 11)},
    {"+fma4", Bit(kExtendedLeaf1Ecx, 16)},
    {"+tbm", Bit(kExtendedLeaf1Ecx, 21)},
    // The operating system must save the registers.
    {"+avx", All(kXcr0, 0x06)},
    {"+avx512f", All(kXcr0, 0xE0)},
    {"+egpr", Bit(kXcr0, 19)},
};

constexpr Extension kAArch64Extensions[] = {
    {"+fullfp16", Level(kPfr0Low, 20)},   {"+sve", Level(kPfr0High, 0)},
    {"+rdm", Level(kIsar0Low, 28)},       {"+sha3", Level(kIsar0High, 0)},
    {"+dotprod", Level(kIsar0High, 12)},  {"+fp16fml", Level(kIsar0High, 16)},
    {"+complxnum", Level(kIsar1Low, 16)}, {"+fptoint", Level(kIsar1High, 0)},
    {"+bf16", Level(kIsar1High, 12)},     {"+i8mm", Level(kIsar1High, 20)},
    {"+mops", Level(kIsar2Low, 16)},      {"+cssc", Level(kIsar2High, 20)},
    {"+sve2", Level(kZfr0Low, 0)},        {"+sve2p1", Level(kZfr0Low, 0, 2)},
};

}  // namespace

std::vector<Requirement> RequirementsOf(const llvm::TargetMachine& machine) {
  if (!codegen::SystemOf(machine.getTargetTriple()).describes_processor) return {};
  llvm::ArrayRef<Extension> extensions = kX86Extensions;
  if (machine.getTargetTriple().isAArch64()) extensions = kAArch64Extensions;
  std::vector<Requirement> requirements;
  for (const auto& [feature, requirement] : extensions) {
    if (machine.getMCSubtargetInfo()->checkFeatures(feature)) requirements.push_back(requirement);
  }
  return requirements;
}

}  // namespace graphcc::cpu
