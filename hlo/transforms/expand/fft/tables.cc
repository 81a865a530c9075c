#include "hlo/transforms/expand/fft/tables.h"

#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo::fft {
namespace {

// Deals the primes out, largest first, each to the stage that is smallest so far.
std::optional<Dims> Deal(const Dims& primes, size_t stages, int64_t limit) {
  Dims radices(stages, 1);
  for (const int64_t prime : llvm::reverse(primes)) {
    int64_t& radix = *llvm::min_element(radices);
    if (radix > 1 && radix * prime > limit) return std::nullopt;
    radix *= prime;
  }
  return radices;
}

}  // namespace

std::complex<double> RootOfUnity(int64_t k, int64_t n) {
  // Reduces the angle in integers, so that what is rounded is at most an eighth of a turn.
  const int64_t quarters = llvm::divideFloorSigned(8 * k + n, 2 * n);
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(4 * k - quarters * n) / static_cast<double>(n);
  std::complex<double> root(std::cos(angle), std::sin(angle));
  for (int64_t i = 0; i < (quarters & 3); ++i) root = {-root.imag(), root.real()};
  return root;
}

Dims PrimeFactors(int64_t n) {
  Dims primes;
  for (int64_t p = 2; p * p <= n; ++p) {
    for (; n % p == 0; n /= p) primes.push_back(p);
  }
  if (n > 1) primes.push_back(n);
  return primes;
}

Dims ChooseRadices(int64_t length, int64_t limit) {
  Dims primes = PrimeFactors(length);
  for (size_t stages = 1; stages < primes.size(); ++stages) {
    if (const std::optional<Dims> radices = Deal(primes, stages, limit)) return *radices;
  }
  return primes;
}

Table Chirp(int64_t n) {
  Table chirp(n);
  for (int64_t k = 0; k < n; ++k) chirp[k] = RootOfUnity(-(k * k % (2 * n)), 2 * n);
  return chirp;
}

Table Spectrum(Table values) {
  const int64_t half = std::ssize(values) / 2;
  Table next(values.size());
  for (int64_t done = 1; done <= half; done *= 2) {
    for (int64_t start = 0; start < half; start += done) {
      const std::complex<double> twiddle = RootOfUnity(-start, 2 * half);
      for (int64_t i = start; i < start + done; ++i) {
        next[start + i] = values[i] + values[i + half];
        next[start + i + done] = (values[i] - values[i + half]) * twiddle;
      }
    }
    std::swap(values, next);
  }
  return values;
}

}  // namespace graphcc::hlo::fft
