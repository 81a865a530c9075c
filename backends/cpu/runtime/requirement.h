// How the compiler tells an object which processors can run each variant of its code.

#pragma once

#include <stdint.h>

namespace graphcc::cpu {

// A processor describes itself in a few words of 32 bits.
enum FeatureWord : uint32_t {
  // x86: the answers of cpuid by leaf, and the registers that the operating system saves.
  kLeaf1Ecx = 0,
  kLeaf7Ebx,
  kLeaf7Ecx,
  kLeaf7Edx,
  kLeaf7Subleaf1Eax,
  kLeaf7Subleaf1Edx,
  kLeaf24Ebx,
  kExtendedLeaf1Ecx,
  kXcr0,

  // AArch64: the halves of the ID_AA64* registers.
  kPfr0Low = 0,
  kPfr0High,
  kIsar0Low,
  kIsar0High,
  kIsar1Low,
  kIsar1High,
  kIsar2Low,
  kIsar2High,
  kZfr0Low,

  kFeatureWordCount = 9,
};

// Holds if the bits of `word` under `mask` are at least `minimum`.
struct Requirement {
  FeatureWord word;
  uint32_t mask;
  uint32_t minimum;
};

// One of all that a variant needs.
struct VariantRequirement {
  int32_t variant;
  Requirement requirement;
};

}  // namespace graphcc::cpu
