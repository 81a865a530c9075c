// Trains embeddings on a text, and shows the nearest neighbours of some words.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "corpus.h"
#include "step.h"

namespace {

constexpr size_t kWords = step_INPUT_DIM0_embeddings;
constexpr size_t kWidth = step_INPUT_DIM1_embeddings;
constexpr long kReports = 10;
constexpr size_t kNeighbours = 3;
constexpr float kFirstRate = 0.025F;

std::vector<float> RandomTable() {
  std::mt19937 random;
  std::uniform_real_distribution<float> small(-0.5F / kWidth, 0.5F / kWidth);
  std::vector<float> table(kWords * kWidth);
  std::generate(table.begin(), table.end(), [&] { return small(random); });
  return table;
}

std::vector<float> Train(const std::string& file, long steps) {
  std::vector<uint8_t> path(file.begin(), file.end());
  if (path.size() > step_INPUT_ELEMENTS_path) throw std::runtime_error("the path is too long");
  path.resize(step_INPUT_ELEMENTS_path);
  std::vector<float> embeddings = RandomTable();
  std::vector<float> weights(embeddings.size());
  float rate = 0;
  float loss = 0;

  // The tables are donated, so each step updates them in place.
  step_inputs inputs = {};
  step_outputs outputs = {};
  inputs.embeddings = outputs.result_embeddings = embeddings.data();
  inputs.weights = outputs.result_weights = weights.data();
  inputs.path = path.data();
  inputs.rate = &rate;
  outputs.result_loss = &loss;

  step_instance* instance = nullptr;
  const int status = step_create(nullptr, &instance);
  if (status != GRAPHCC_OK) throw std::runtime_error(step_status_message(status));
  const std::unique_ptr<step_instance, decltype(&step_destroy)> owner(instance, step_destroy);

  const long period = std::max(steps / kReports, 1L);
  double total = 0;
  for (long done = 0; done < steps;) {
    rate = kFirstRate * static_cast<float>(steps - done) / static_cast<float>(steps);
    if (step_run(instance, &inputs, &outputs) != GRAPHCC_OK) {
      throw std::runtime_error(step_error(instance));
    }
    total += loss;
    if (++done % period != 0) continue;
    std::printf("step %ld: loss %.3f\n", done, total / static_cast<double>(period));
    total = 0;
  }
  return embeddings;
}

float Cosine(const float* x, const float* y) {
  const auto dot = [](const float* a, const float* b) {
    return std::inner_product(a, a + kWidth, b, 0.0F);
  };
  return dot(x, y) / std::sqrt(dot(x, x) * dot(y, y));
}

void ShowNeighbours(const Corpus& corpus, const std::vector<float>& embeddings,
                    const std::string& word) {
  const auto found = corpus.numbers.find(word);
  if (found == corpus.numbers.end()) throw std::runtime_error("'" + word + "' is rare or absent");
  const float* own = &embeddings[found->second * kWidth];
  std::vector<std::pair<float, std::string>> others;
  for (const auto& [other, number] : corpus.numbers) {
    if (other != word) others.emplace_back(Cosine(own, &embeddings[number * kWidth]), other);
  }
  std::sort(others.rbegin(), others.rend());
  others.resize(std::min(others.size(), kNeighbours));
  std::printf("%s:", word.c_str());
  for (const auto& [cosine, other] : others) std::printf(" %s %.2f", other.c_str(), cosine);
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) {
  const long steps = argc < 3 ? 0 : std::strtol(argv[2], nullptr, 10);
  if (steps < 1) {
    std::fprintf(stderr, "usage: word2vec TEXT STEPS [WORD...]\n");
    return 2;
  }
  try {
    const std::vector<float> embeddings = Train(argv[1], steps);
    const Corpus corpus(argv[1], kWords);
    for (int i = 3; i < argc; ++i) ShowNeighbours(corpus, embeddings, argv[i]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
