// Each step's time is its median over many batches of calls, so that an interruption, which hits
// one step of one batch, does not count.

#include "compiler/running/profile.h"

#include <algorithm>
#include <map>
#include <utility>

#include "backends/common/profiled_step.h"
#include "compiler/report/source_names.h"

namespace graphcc {
namespace {

using Clock = std::chrono::steady_clock;

// A batch should be long beside a tick, and short beside the system's time slice.
constexpr Seconds kBatchTime = std::chrono::microseconds(200);
constexpr size_t kMinBatches = 3;

double Median(std::vector<double> samples) {
  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, middle);
  return *middle;
}

// What reading the clock adds to every step.
double TicksPerReading() {
  constexpr int kReadings = 256;
  std::vector<double> samples;
  while (samples.size() < 31) {
    const uint64_t start = __builtin_readcyclecounter();
    uint64_t end = 0;
    for (int i = 0; i < kReadings; ++i) end = __builtin_readcyclecounter();
    samples.push_back(static_cast<double>(end - start) / kReadings);
  }
  return Median(std::move(samples));
}

// For each step, one sample from each batch, as an average over its calls of the model.
struct Samples {
  std::vector<double> ticks;
  std::vector<double> calls;
};

llvm::Expected<std::vector<Samples>> Sample(Executable& executable, Seconds duration) {
  llvm::Expected<void*> address = executable.Find(codegen::kCountersName);
  if (!address) return address.takeError();
  const llvm::MutableArrayRef counters(static_cast<codegen::StepCounter*>(*address) + 1,
                                       executable.steps().size());
  std::vector<Samples> samples(counters.size());
  const Clock::time_point start = Clock::now();
  for (size_t batches = 0; batches < kMinBatches || Clock::now() - start < duration; ++batches) {
    std::ranges::fill(counters, codegen::StepCounter{});
    double runs = 0;
    for (const auto first = Clock::now(); runs == 0 || Clock::now() - first < kBatchTime; ++runs) {
      if (llvm::Error error = executable.Invoke()) return error;
    }
    for (auto [step, counter] : llvm::zip_equal(samples, counters)) {
      step.ticks.push_back(static_cast<double>(counter.ticks) / runs);
      step.calls.push_back(static_cast<double>(counter.calls) / runs);
    }
  }
  return samples;
}

}  // namespace

llvm::Expected<std::vector<KernelProfile>> MeasureProfile(Executable& executable,
                                                          Seconds duration) {
  const Clock::time_point start = Clock::now();
  const uint64_t first_tick = __builtin_readcyclecounter();
  llvm::Expected<std::vector<Samples>> samples = Sample(executable, duration);
  if (!samples) return samples.takeError();
  const Seconds tick = Seconds(Clock::now() - start) /
                       static_cast<double>(__builtin_readcyclecounter() - first_tick);
  const double overhead = TicksPerReading();

  std::map<std::pair<std::string, std::string>, KernelProfile> merged;
  for (auto [step, measured] : llvm::zip_equal(executable.steps(), *samples)) {
    const double calls = Median(measured.calls);
    if (calls == 0) continue;
    KernelProfile& row =
        merged.try_emplace({step.kernel, step.description}, step.kernel, step.description)
            .first->second;
    row.sources.push_back(SourceName(step.origin));
    row.time += tick * std::max(Median(measured.ticks) - calls * overhead, 0.0);
    row.calls += calls;
    row.flops += calls * step.flops;
    row.bytes += calls * step.bytes;
  }
  auto rows = llvm::to_vector(llvm::make_second_range(merged));
  std::ranges::stable_sort(rows, std::greater(), &KernelProfile::time);
  return std::vector(rows.begin(), rows.end());
}

}  // namespace graphcc
