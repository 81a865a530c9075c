// Compares compiled code with the interpreter on random graphs. docs/internals/testing.md says how
// to run it at length.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "backends/common/llvm/target_machine.h"
#include "compiler/dialects.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "tests/random_graphs/check.h"
#include "tests/random_graphs/generator/generate.h"
#include "tests/random_graphs/shrink.h"

namespace graphcc::random_graphs {
namespace {

using Machines = std::vector<std::unique_ptr<llvm::TargetMachine>>;

struct Processor {
  const char* triple;  // Empty for the host.
  const char* name;
};

constexpr const char* kX86 = "x86_64-linux-gnu";

// Seeds take turns. The host has several, since it is sure to run what is compiled for it.
constexpr Processor kProcessors[] = {
    {"", "native"}, {kX86, "x86-64"},      {kX86, "x86-64-v2"},
    {"", "native"}, {kX86, "sandybridge"}, {kX86, "x86-64-v3"},
    {"", "native"}, {kX86, "x86-64-v4"},   {"aarch64-linux-gnu", ""},
};

// A graph that takes longer is worth a look, but does not fail.
constexpr double kSlowSeconds = 3;

Machines CreateMachines() {
  Machines machines;
  for (const auto& [triple, name] : kProcessors) {
    machines.push_back(llvm::cantFail(codegen::CreateTargetMachine(triple, name)));
  }
  return machines;
}

bool CheckSeed(uint64_t seed, const Target& target, bool print, bool shrink) {
  mlir::MLIRContext context(HloDialects(), mlir::MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  Graph graph = Generate(context, seed);
  graph.unroll = seed % 2 == 0;
  if (print) graph.Print(llvm::errs());

  const llvm::StringRef processor =
      target.backend == Backend::kCuda ? "the GPU" : target.machine->getTargetCPU();
  const std::string name = llvm::formatv("--seed={0} on {1}", seed, processor);
  const Verdict verdict = Check(graph, target);
  if (verdict.seconds > kSlowSeconds) {
    llvm::errs() << llvm::formatv("SLOW: {0} took {1:f1} s\n", name, verdict.seconds);
  }
  if (verdict.passed) return true;

  llvm::errs() << "FAILED: " << name << "\n";
  if (!shrink) return false;
  graph = Shrink(std::move(graph), [&](const Graph& smaller) {
    return !Check(smaller, target, /*quiet=*/true).passed;
  });
  llvm::errs() << "It shrinks to:\n";
  graph.Print(llvm::errs());
  Check(graph, target);
  return false;
}

int Main(int argc, char** argv) {
  namespace cl = llvm::cl;
  cl::OptionCategory flags("Flags");
  cl::opt<uint64_t> first("seed", cl::desc("The first graph's seed"), cl::init(0), cl::cat(flags));
  cl::opt<uint64_t> count("count", cl::desc("How many graphs"), cl::init(250), cl::cat(flags));
  cl::opt<bool> print("print", cl::desc("Print every graph"), cl::cat(flags));
  cl::opt<bool> shrink("shrink", cl::desc("Reduce failures"), cl::init(true), cl::cat(flags));
  cl::opt<bool> cuda("cuda", cl::desc("Run on a GPU, or on its simulator"), cl::cat(flags));
  cl::HideUnrelatedOptions(flags);
  cl::ParseCommandLineOptions(argc, argv);

  const Machines machines = CreateMachines();
  // Otherwise nothing would ever be compared.
  if (llvm::Error error = codegen::CheckRunsOnHost(*machines.front())) {
    llvm::reportFatalInternalError(std::move(error));
  }
  uint64_t failures = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const Target target = cuda ? Target{machines.front().get(), Backend::kCuda}
                               : Target{machines[seed % machines.size()].get(), Backend::kCpu};
    if (!CheckSeed(seed, target, print, shrink)) ++failures;
  }
  llvm::errs() << failures << " of " << count << " graphs failed\n";
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace graphcc::random_graphs

int main(int argc, char** argv) { return graphcc::random_graphs::Main(argc, argv); }
