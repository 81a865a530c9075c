// What a Fourier transform needs that depends only on its length, computed in double precision.

#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "hlo/ir/dims.h"

namespace graphcc::hlo::fft {

using Table = std::vector<std::complex<double>>;

// exp(2 pi i k / n), exact at multiples of a quarter turn.
std::complex<double> RootOfUnity(int64_t k, int64_t n);

// In ascending order.
Dims PrimeFactors(int64_t n);

// As few and as even factors of `length` as can be, each either a prime or at most `limit`.
Dims ChooseRadices(int64_t length, int64_t limit);

// exp(-pi i k^2 / n) for k below n.
Table Chirp(int64_t n);

// The forward transform of `values`, whose number is a power of two.
Table Spectrum(Table values);

}  // namespace graphcc::hlo::fft
