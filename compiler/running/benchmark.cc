#include "compiler/running/benchmark.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "hlo/ir/types.h"
#include "hlo/literal/convert.h"

namespace graphcc {
namespace {

// Calls are timed in batches at least this long, beside which reading the clock costs nothing.
constexpr Seconds kMinBatchTime = std::chrono::microseconds(20);
constexpr size_t kMinBatches = 3;

llvm::Expected<Seconds> TimeBatch(Executable& executable, int64_t calls) {
  auto start = std::chrono::steady_clock::now();
  for (int64_t i = 0; i < calls; ++i) {
    if (llvm::Error error = executable.Invoke()) return error;
  }
  return Seconds(std::chrono::steady_clock::now() - start);
}

hlo::Literal RandomFloats(mlir::RankedTensorType type, std::minstd_rand& random) {
  std::uniform_real_distribution<float> distribution;
  hlo::MutableLiteral floats(type.clone(mlir::Float32Type::get(type.getContext())));
  for (size_t offset = 0; offset < floats.bytes().size(); offset += sizeof(float)) {
    float value = distribution(random);
    std::memcpy(&floats.bytes()[offset], &value, sizeof(float));
  }
  return hlo::Convert(std::move(floats).Finish(), type.getElementType());
}

}  // namespace

llvm::Expected<Latency> MeasureLatency(Executable& executable, Seconds duration) {
  if (llvm::Error error = executable.Invoke()) return error;
  int64_t calls = 1;
  int64_t runs = 0;
  std::vector<Seconds> samples;
  for (Seconds spent{}; spent < duration || samples.size() < kMinBatches;) {
    llvm::Expected<Seconds> time = TimeBatch(executable, calls);
    if (!time) return time.takeError();
    spent += *time;
    samples.push_back(*time / calls);
    runs += calls;
    if (*time < kMinBatchTime) calls *= 2;
  }
  std::ranges::sort(samples);
  return Latency{.median = samples[samples.size() / 2], .min = samples.front(), .runs = runs};
}

std::vector<hlo::Literal> SampleInputs(const Signature& signature) {
  std::minstd_rand random;  // Unseeded: the same inputs every time.
  std::vector<hlo::Literal> inputs;
  inputs.reserve(signature.inputs.size());
  for (const Port& input : signature.inputs) {
    inputs.push_back(hlo::IsFloat(hlo::ComponentType(input.type.getElementType()))
                         ? RandomFloats(input.type, random)
                         : hlo::MutableLiteral(input.type).Finish());
  }
  return inputs;
}

}  // namespace graphcc
