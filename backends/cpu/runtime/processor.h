// What the runtime needs from a processor. Every instruction here is in the family's baseline.

#pragma once

#include <stdint.h>

#include "backends/cpu/runtime/requirement.h"

namespace graphcc::cpu {

#ifdef __x86_64__

// One step of waiting for another core.
inline void Pause() { __builtin_ia32_pause(); }

// Rounding, the treatment of subnormals, and traps.
inline uint64_t FloatMode() {
  constexpr uint32_t kRaisedFlags = 0x3F;
  return __builtin_ia32_stmxcsr() & ~kRaisedFlags;
}

inline void SetFloatMode(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode)); }

struct CpuidAnswer {
  uint32_t eax, ebx, ecx, edx;
};

inline CpuidAnswer Cpuid(uint32_t leaf, uint32_t subleaf = 0) {
  CpuidAnswer answer;
  asm volatile("cpuid"
               : "=a"(answer.eax), "=b"(answer.ebx), "=c"(answer.ecx), "=d"(answer.edx)
               : "a"(leaf), "c"(subleaf));
  return answer;
}

// `words` starts as zeros, and a leaf that the processor lacks stays so.
inline void ReadFeatures(uint32_t (&words)[kFeatureWordCount]) {
  const uint32_t last_leaf = Cpuid(0).eax;
  words[kLeaf1Ecx] = Cpuid(1).ecx;
  words[kExtendedLeaf1Ecx] = Cpuid(0x80000001).ecx;
  constexpr uint32_t kHasXgetbv = 1U << 27;
  if ((words[kLeaf1Ecx] & kHasXgetbv) != 0) {
    asm volatile("xgetbv" : "=a"(words[kXcr0]) : "c"(0) : "edx");
  }
  if (last_leaf < 7) return;
  const CpuidAnswer leaf7 = Cpuid(7);
  words[kLeaf7Ebx] = leaf7.ebx;
  words[kLeaf7Ecx] = leaf7.ecx;
  words[kLeaf7Edx] = leaf7.edx;
  if (leaf7.eax < 1) return;
  const CpuidAnswer subleaf1 = Cpuid(7, 1);
  words[kLeaf7Subleaf1Eax] = subleaf1.eax;
  words[kLeaf7Subleaf1Edx] = subleaf1.edx;
  if (last_leaf >= 0x24) words[kLeaf24Ebx] = Cpuid(0x24).ebx;
}

#elif defined(__aarch64__)

// `yield` takes no time on most cores.
inline void Pause() { __builtin_arm_isb(15); }

inline uint64_t FloatMode() { return __builtin_arm_rsr64("fpcr"); }
inline void SetFloatMode(uint64_t mode) { __builtin_arm_wsr64("fpcr", mode); }

// Linux answers for these registers, with what all the cores and the system itself support. The
// later ones are given by number, as their names need the very extensions that they describe.
inline void ReadFeatures(uint32_t (&words)[kFeatureWordCount]) {
  const auto split = [&](FeatureWord low, uint64_t value) {
    words[low] = static_cast<uint32_t>(value);
    words[low + 1] = static_cast<uint32_t>(value >> 32);
  };
  split(kPfr0Low, __builtin_arm_rsr64("id_aa64pfr0_el1"));
  split(kIsar0Low, __builtin_arm_rsr64("id_aa64isar0_el1"));
  split(kIsar1Low, __builtin_arm_rsr64("id_aa64isar1_el1"));
  split(kIsar2Low, __builtin_arm_rsr64("3:0:0:6:2"));
  words[kZfr0Low] = static_cast<uint32_t>(__builtin_arm_rsr64("3:0:0:4:4"));
}

#else

// The other processors run no threads and have no variants, so nothing that calls these is kept.
void Pause();
uint64_t FloatMode();
void SetFloatMode(uint64_t mode);
void ReadFeatures(uint32_t (&words)[kFeatureWordCount]);

#endif

}  // namespace graphcc::cpu
