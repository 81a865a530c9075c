#include "tools/printing.h"

#include <string>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

// In thousands of millions a second.
std::string FormatRate(double amount, Seconds time) {
  if (amount == 0 || time == Seconds::zero()) return "-";
  return llvm::formatv("{0:f1}", amount / time.count() / 1e9);
}

std::string FormatBytes(int64_t bytes) {
  if (bytes < 1024) return llvm::formatv("{0} B", bytes);
  double value = static_cast<double>(bytes) / 1024;
  llvm::StringRef prefixes = "KMGT";
  for (; value >= 1024 && prefixes.size() > 1; value /= 1024) prefixes = prefixes.drop_front();
  return llvm::formatv("{0:f1} {1}iB", value, prefixes.front());
}

std::string FormatFlops(double flops) {
  if (flops < 1000) return llvm::formatv("{0:f0} FLOP", flops);
  flops /= 1000;
  llvm::StringRef prefixes = "kMGTPE";
  for (; flops >= 1000 && prefixes.size() > 1; flops /= 1000) prefixes = prefixes.drop_front();
  return llvm::formatv("{0:f2} {1}FLOP", flops, prefixes.front());
}

void PrintPorts(llvm::StringRef title, llvm::ArrayRef<Port> ports, llvm::ArrayRef<Port> others) {
  llvm::outs() << title << ":\n";
  for (auto [i, port] : llvm::enumerate(ports)) {
    llvm::outs() << llvm::formatv("{0,6}  {1}: {2}", i, port.name, port.Describe());
    if (port.paired_with) llvm::outs() << ", paired with " << others[*port.paired_with].name;
    llvm::outs() << "\n";
  }
}

// What the name of the target leaves open.
std::string DescribeCode(const Arguments& arguments, const Interface& interface) {
  if (interface.backend == Backend::kCpu) {
    bool native = arguments.cpu == "native" || (arguments.cpu.empty() && arguments.target.empty());
    return native ? " (native: this host's processor)" : "";
  }
  if (interface.cubins.empty()) {
    return arguments.ptxas.empty() ? " (PTX only: no ptxas was found)" : " (PTX only)";
  }
  return llvm::formatv(" (PTX, and cubins for sm_{0:$[, sm_]})",
                       llvm::iterator_range(interface.cubins));
}

}  // namespace

void PrintSummary(const Request& request, const Interface& interface) {
  const Arguments& arguments = request.arguments;
  const std::string objects =
      arguments.output + (arguments.weights.empty() ? "" : ", " + arguments.weights);
  llvm::outs() << llvm::formatv(
      "wrote {0} and {1} for {2}{3}: weights {4}, workspace {5}{6}\n", objects, request.header_path,
      interface.target, DescribeCode(arguments, interface), FormatBytes(interface.weight_bytes),
      FormatBytes(interface.workspace_bytes),
      interface.state.bytes > 0 ? ", state " + FormatBytes(interface.state.bytes) : "");
  if (interface.entries.front().name.empty()) return;
  const auto names =
      llvm::map_range(interface.entries, [](const Entry& entry) { return entry.name; });
  llvm::outs() << "entries: " << llvm::join(names, ", ") << "\n";
}

void PrintLatency(const Latency& latency) {
  llvm::outs() << llvm::formatv("latency: median {0:f3} us, min {1:f3} us, {2} runs\n",
                                Microseconds(latency.median).count(),
                                Microseconds(latency.min).count(), latency.runs);
}

void PrintProfile(llvm::ArrayRef<KernelProfile> kernels) {
  constexpr char kRow[] = "{0,12} {1,7} {2,7} {3,8} {4,7}  {5}\n";
  llvm::outs() << llvm::formatv(kRow, "time (us)", "share", "calls", "GFLOP/s", "GB/s", "kernel");
  Seconds total{};
  for (const KernelProfile& row : kernels) total += row.time;
  for (const KernelProfile& row : kernels) {
    std::string label = llvm::StringRef(row.kernel).split('_').first.str() + ": " + row.description;
    if (!row.sources.front().empty()) label += "  " + row.sources.front();
    if (row.sources.size() > 1) label += llvm::formatv(" and {0} more", row.sources.size() - 1);
    llvm::outs() << llvm::formatv(
        kRow, llvm::formatv("{0:f3}", Microseconds(row.time).count()),
        llvm::formatv("{0:p1}", total == Seconds::zero() ? 0 : row.time / total),
        llvm::formatv("{0:f0}", row.calls), FormatRate(row.flops, row.time),
        FormatRate(row.bytes, row.time), label);
  }
  llvm::outs() << llvm::formatv("{0,12:f3} in all\n", Microseconds(total).count());
}

void PrintModel(const Model& model) {
  Signature signature = model.GetSignature();
  PrintPorts("inputs", signature.inputs, signature.outputs);
  PrintPorts("outputs", signature.outputs, signature.inputs);
  if (!model.state.empty()) llvm::outs() << "state:\n";
  for (auto [i, value] : llvm::enumerate(model.state)) {
    llvm::outs() << llvm::formatv("{0,6}  {1}\n", i, Port{.type = value.type()}.Describe());
  }
  llvm::outs().flush();
  if (model.deferred_body) return;

  llvm::outs() << "ops:\n";
  for (const auto& [name, count] : report::CountOps(model))
    llvm::outs() << llvm::formatv("{0,6}  {1}\n", count, name);
  llvm::outs().flush();  // Any complaint about these ops comes after them.
}

void PrintWork(llvm::StringRef entry, const report::Work& work) {
  llvm::outs() << "arithmetic" << (entry.empty() ? "" : " of ") << entry << ": "
               << FormatFlops(work.flops);
  if (work.open_loops > 0) llvm::outs() << ", with one step for each loop of unknown length";
  llvm::outs() << "\n";
}

void PrintAgreement(const Agreement& agreement, llvm::raw_ostream& stream) {
  stream << llvm::formatv(
      "the outputs agree with the interpreter's: largest error {0:e1}, tolerance {1:e1}\n",
      agreement.largest_error, agreement.tolerance);
}

void PrintMemory(const Interface& interface) {
  llvm::outs() << "memory, for " << interface.target << ":\n"
               << "  weights    " << FormatBytes(interface.weight_bytes) << "\n"
               << "  workspace  " << FormatBytes(interface.workspace_bytes) << "\n";
  if (interface.state.bytes > 0) {
    llvm::outs() << "  state      " << FormatBytes(interface.state.bytes) << "\n";
  }
}

}  // namespace graphcc
