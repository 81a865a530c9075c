// Usage: fuzzer TARGET SCRATCH_FOLDER [libFuzzer's flags and corpora]
// Without arguments it lists the targets.

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "tests/fuzz/targets.h"

namespace graphcc::fuzz {
namespace {

constexpr llvm::StringLiteral kEdgeNumbers[] = {
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-2",
    "64",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967296",
    "4611686018427387904",
    "9223372036854775807",
    "-9223372036854775807",
    "-9223372036854775808",
};

// Replaces one decimal number. Few other changes to a text get past its parser to the checks.
bool ChangeNumber(std::string& text, std::minstd_rand& random) {
  const size_t start = text.find_first_of("0123456789", random() % (text.size() + 1));
  if (start == std::string::npos) return false;
  text.replace(start, text.find_first_not_of("0123456789", start) - start,
               kEdgeNumbers[random() % std::size(kEdgeNumbers)]);
  return true;
}

// libFuzzer's callbacks take no context.
struct Choice {
  const Target* target = nullptr;
  llvm::StringRef folder;
};

Choice& Chosen() {
  static Choice choice;
  return choice;
}

}  // namespace

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

// The prebuilt libraries reuse memory that instrumented inline functions have poisoned.
const char* __asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0:quarantine_size_mb=32:"
         "handle_abort=1:handle_sigill=1:handle_sigtrap=1";
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  char** arguments = *argv;
  if (*argc < 3 || FindTarget(arguments[1]) == nullptr) {
    for (const Target& target : Targets()) llvm::outs() << target.name << "\n";
    llvm::sys::Process::Exit(*argc == 1 ? 0 : 2);
  }
  Chosen() = {FindTarget(arguments[1]), arguments[2]};
  arguments[2] = arguments[0];
  *argc -= 2;
  *argv += 2;
  return 0;
}

// A result of -1 keeps the input out of the corpus.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Outcome outcome = Chosen().target->read(llvm::toStringRef({data, size}), Chosen().folder);
  return outcome == Outcome::kOtherFormat ? -1 : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  if (random() % 2 == 0 || text.find('\0') != std::string::npos || !ChangeNumber(text, random) ||
      text.size() > max_size) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  llvm::copy(text, data);
  return text.size();
}

}  // extern "C"

}  // namespace graphcc::fuzz
