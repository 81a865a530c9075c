// The kernel of the op in ops.pbtxt. It reads the text in its first call, and keeps it as state.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "corpus.h"
#include "ops.h"

namespace {

class Sampler {
 public:
  explicit Sampler(Corpus corpus) : text_(std::move(corpus.text)) {
    // As in the word2vec paper, rare words are drawn more often than they occur.
    for (double& count : corpus.counts) count = std::pow(count, 0.75);
    noise_ = std::discrete_distribution<int32_t>(corpus.counts.begin(), corpus.counts.end());
  }

  std::pair<int32_t, int32_t> NearbyWords(int64_t window) {
    const int64_t last = static_cast<int64_t>(text_.size()) - 1;
    const int64_t center = Between(0, last);
    const int64_t other =
        Between(center - std::min(window, center), center + std::min(window, last - center) - 1);
    return {text_[center], text_[other < center ? other : other + 1]};
  }

  int32_t AnyWord() { return noise_(random_); }

 private:
  int64_t Between(int64_t low, int64_t high) {
    return std::uniform_int_distribution<int64_t>(low, high)(random_);
  }

  std::vector<int32_t> text_;
  std::discrete_distribution<int32_t> noise_;
  std::mt19937_64 random_;
};

}  // namespace

int Skipgram_cpu(graphcc_call* call, const Skipgram_arguments* args) {
  if (args->window < 1) return graphcc_fail(call, "the window must be positive");
  if (call->state == nullptr) {
    try {
      const uint8_t* path = args->path.data;
      const std::string file(path, std::find(path, path + args->bytes, 0));
      call->state = new Sampler(Corpus(file, args->words));
      call->free_state = [](void* state) { delete static_cast<Sampler*>(state); };
    } catch (const std::exception& error) {
      return graphcc_fail(call, error.what());
    }
  }
  Sampler& sampler = *static_cast<Sampler*>(call->state);
  for (int64_t i = 0; i < args->batch; ++i) {
    const auto [center, context] = sampler.NearbyWords(args->window);
    args->centers.data[i] = center;
    args->contexts.data[i] = context;
  }
  std::generate_n(args->negatives.data, args->negatives.elements,
                  [&] { return sampler.AnyWord(); });
  return 0;
}
