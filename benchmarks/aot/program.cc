// Built unchanged against TensorFlow's model.h and against graphcc's. It prints the median seconds
// of one call, and then the results.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

#include "model.h"

namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kTurn(0.05);
constexpr Seconds kShortestSample(1e-4);  // Far longer than it takes to read the clock.

Seconds Time(bench::Model& model, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) model.Run();
  return std::chrono::steady_clock::now() - start;
}

Seconds MedianCall(bench::Model& model) {
  int calls = 1;
  while (Time(model, calls) < kShortestSample) calls *= 2;
  std::vector<Seconds> samples;
  for (Seconds spent(0); spent < kTurn; spent += samples.back()) {
    samples.push_back(Time(model, calls));
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2] / calls;
}

}  // namespace

int main() {
  bench::Model model;
  for (int i = 0; i < model.arg_feed_x_count(); ++i) model.arg_feed_x_data()[i] = std::sin(i);
  if (!model.Run()) return 1;
  std::printf("%g\n", MedianCall(model).count());
  for (int i = 0; i < model.result_fetch_y_count(); ++i) {
    std::printf("%.9g\n", model.result_fetch_y_data()[i]);
  }
}
